//! The entries of a JSON table, read as people write them: with comments and trailing commas, keys
//! in any letter case, and numbers in quotes.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use std::ops::RangeInclusive;

/// The speeds that make sense, in cells a second.
pub const SPEEDS: RangeInclusive<f64> = 0.001..=1e6;

#[derive(Clone, Copy)]
pub struct Entry<'a>(&'a Value);

/// Parses `{"<list>": [...]}` and reads each entry. An error names the entry, by its `id_key`.
pub fn read_all<T>(
    text: &str,
    list: &str,
    id_key: &str,
    mut read: impl FnMut(i32, Entry) -> Result<T>,
) -> Result<Vec<(i32, T)>> {
    let root: Value = jsonc_parser::parse_to_serde_value(text, &Default::default())?;
    let entries = Entry(&root).get(list)?.and_then(Value::as_array);
    let entries = entries.with_context(|| format!("expected {{\"{list}\": [...]}}"))?;
    let mut by_id = std::collections::BTreeMap::new();
    for (index, entry) in entries.iter().map(Entry).enumerate() {
        let place = || format!("entry {}", index + 1);
        let id = entry.whole(id_key).and_then(|id| needed(id, id_key)).with_context(place)?;
        if let Some((first, _)) = by_id.insert(id, (index + 1, entry)) {
            bail!("{}: `{id_key}` {id} is also that of entry {first}", place());
        }
    }
    let read = |(id, (number, entry))| {
        Ok((id, read(id, entry).with_context(|| format!("entry {number} ({id_key} {id})"))?))
    };
    by_id.into_iter().map(read).collect()
}

pub fn needed<T>(value: Option<T>, key: &str) -> Result<T> {
    value.with_context(|| format!("`{key}` is missing"))
}

impl<'a> Entry<'a> {
    pub fn nested(self, key: &str) -> Result<Option<Entry<'a>>> {
        Ok(self.get(key)?.map(Entry))
    }

    /// A string or a number, as text. A blank one is absent, as an exported empty cell is.
    pub fn text(self, key: &str) -> Result<Option<String>> {
        let text = self.get(key)?.map(|value| match value {
            Value::String(text) => text.trim().to_owned(),
            other => other.to_string(),
        });
        Ok(text.filter(|text| !text.is_empty()))
    }

    pub fn number(self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        let Some(text) = self.text(key)? else { return Ok(None) };
        let number = text.parse().ok().filter(|number| range.contains(number));
        let (min, max) = range.into_inner();
        number
            .map(Some)
            .with_context(|| format!("`{key}` is {text:.40?}, not a number from {min} to {max}"))
    }

    /// A whole number that is not negative.
    pub fn whole(self, key: &str) -> Result<Option<i32>> {
        self.whole_from(key, 0)
    }

    pub fn whole_from(self, key: &str, min: i32) -> Result<Option<i32>> {
        let Some(number) = self.number(key, min.into()..=i32::MAX.into())? else { return Ok(None) };
        ensure!(number.fract() == 0.0, "`{key}` is {number}, not a whole number");
        Ok(Some(number as i32))
    }

    fn get(self, key: &str) -> Result<Option<&'a Value>> {
        let fields = self.0.as_object().into_iter().flatten();
        let mut values = fields
            .filter(|(name, value)| name.trim().eq_ignore_ascii_case(key) && !value.is_null());
        let first = values.next().map(|(_, value)| value);
        ensure!(
            values.all(|(_, value)| Some(value) == first),
            "`{key}` is given twice, with different values"
        );
        Ok(first)
    }
}
