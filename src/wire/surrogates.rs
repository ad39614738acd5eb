//! Half an emoji in JSON. JavaScript cuts strings between UTF-16 units and writes a lone half as an
//! escape such as `\ud83d`, which is no character, so the parser would refuse the whole text.

use std::borrow::Cow;

const ESCAPE_BYTES: usize = r"\u0000".len();

/// The same JSON, with U+FFFD for each surrogate that is not one of a pair.
pub fn replace_lone(json: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| {
        let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let (mut mended, mut done) = (Cow::Borrowed(json), 0);
    for (at, _) in json.match_indices('\\') {
        if at < done {
            continue;
        }
        let units = [at, at + ESCAPE_BYTES].into_iter().map_while(unit_at);
        match char::decode_utf16(units).next() {
            Some(Ok(whole)) => done = at + ESCAPE_BYTES * whole.len_utf16(),
            Some(Err(_)) => mended.to_mut().replace_range(at..at + ESCAPE_BYTES, r"\ufffd"),
            // An escape of one letter, which may be a second backslash.
            None => done = at + 2,
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::replace_lone;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// Some JSON, and the UTF-16 that it stands for.
    fn piece() -> impl Strategy<Value = (String, Vec<u16>)> {
        let unit = prop_oneof![0xd800..0xdc00_u16, 0xdc00..0xe000_u16, any::<u16>()];
        let escape = (unit, any::<bool>()).prop_map(|(unit, upper)| {
            (if upper { format!(r"\u{unit:04X}") } else { format!(r"\u{unit:04x}") }, vec![unit])
        });
        let text = r#"\\|\\?ud83d|\\?udc00|["\n가😀u]"#.prop_map(|text| {
            let quoted = serde_json::to_string(&text).unwrap();
            (quoted[1..quoted.len() - 1].into(), text.encode_utf16().collect())
        });
        prop_oneof![escape, text]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_string_reads_as_its_utf16_does(pieces in prop::collection::vec(piece(), 0..8)) {
            let (json, units): (String, Vec<_>) = pieces.into_iter().unzip();
            let read: String = serde_json::from_str(&replace_lone(&format!("\"{json}\""))).unwrap();
            prop_assert_eq!(read, String::from_utf16_lossy(&units.concat()));
        }

        /// The parser lets surrogates pass in a value that it only skips.
        #[test]
        fn broken_json_stays_broken(json in r#""(\\|\\u|\\ud83d|d8|dc00|\+|가|"){0,6}"?"#) {
            let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&json).is_ok();
            prop_assert_eq!(serde_json::from_str::<String>(&replace_lone(&json)).is_ok(), is_json);
        }
    }
}
