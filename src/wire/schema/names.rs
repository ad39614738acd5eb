//! What things in a schema are called, once the config's `[bind]` has had its say.

use crate::wire::catalog::plain;
use anyhow::{Context, Result, bail, ensure};
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, EnumDescriptor, FieldDescriptor};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const MAX_CONSTANT_BYTES: usize = 256;

pub struct Naming {
    /// By the plain `Type` or `Type.member`.
    aliases: BTreeMap<String, String>,
    /// By a field's full name: its key and value, encoded.
    constants: BTreeMap<String, Vec<u8>>,
}

impl Naming {
    pub fn new(
        pool: &DescriptorPool,
        bind: &toml::Table,
        constants: &toml::Table,
    ) -> Result<Naming> {
        let mut naming = Naming { aliases: BTreeMap::new(), constants: BTreeMap::new() };
        for (key, alias) in entries(bind) {
            ensure!(declares(pool, &key), "[bind]: the schema has no {key:?}");
            let alias = alias
                .as_str()
                .with_context(|| format!("[bind]: {key:?} needs a name in quotes"))?;
            naming.aliases.insert(plain(&key), alias.into());
        }
        // An object whose scale is zero until it first moves would be invisible.
        for field in pool.all_messages().flat_map(|message| message.fields().collect::<Vec<_>>()) {
            if let Some(vector) =
                field.kind().as_message().filter(|_| plain(field.name()) == "scale")
            {
                let axes =
                    vector.fields().filter(|axis| ["x", "y", "z"].contains(&&*plain(axis.name())));
                let ones = axes.map(|axis| (axis.name().to_owned(), json!(1))).collect();
                naming
                    .constants
                    .extend(encode(&field, ones).map(|bytes| (field.full_name().into(), bytes)));
            }
        }
        for (key, value) in entries(constants) {
            let Some(field) = find_field(pool, &key) else {
                bail!("[constants]: the schema has no field {key:?} (write \"Message.field\")")
            };
            let bytes = encode(&field, json!(value))
                .with_context(|| format!("[constants]: {value} does not fit {key:?}"))?;
            ensure!(
                bytes.len() <= MAX_CONSTANT_BYTES,
                "[constants]: {key:?} is over {MAX_CONSTANT_BYTES} bytes"
            );
            naming.constants.insert(field.full_name().into(), bytes);
        }
        Ok(naming)
    }

    pub fn of_type<'a>(&'a self, name: &'a str) -> &'a str {
        self.aliases.get(&plain(name)).map_or(name, |alias| alias)
    }

    pub fn alias(&self, parent: &str, member: &str) -> Option<&str> {
        self.aliases.get(&plain(&format!("{parent}.{member}"))).map(|alias| &**alias)
    }

    /// An enum's numbers and plain names, less a prefix such as `MOVE_DIR_`.
    pub fn of_values(&self, values: &EnumDescriptor) -> Vec<(i32, String)> {
        let names: Vec<_> = values.values().map(|value| value.name().to_owned()).collect();
        let prefixes = names[0].match_indices('_').map(|(at, _)| &names[0][..=at]);
        let shared =
            prefixes.rev().find(|prefix| names.iter().all(|name| name.starts_with(prefix)));
        let prefix = plain(shared.filter(|_| names.len() > 1).unwrap_or(values.name()));
        let name = |name: &str| match self.alias(values.name(), name) {
            Some(alias) => plain(alias),
            None => plain(name).strip_prefix(&prefix).map_or(plain(name), Into::into),
        };
        values.values().map(|value| (value.number(), name(value.name()))).collect()
    }

    pub fn find_enum(&self, pool: &DescriptorPool, names: &[&str]) -> Option<EnumDescriptor> {
        names
            .iter()
            .find_map(|name| pool.all_enums().find(|e| plain(self.of_type(e.name())) == *name))
    }

    pub fn constant(&self, field: &FieldDescriptor) -> Option<&[u8]> {
        self.constants.get(field.full_name()).map(|bytes| &**bytes)
    }
}

fn encode(field: &FieldDescriptor, value: Value) -> Result<Vec<u8>> {
    let message = DynamicMessage::deserialize(
        field.parent_message().clone(),
        json!({ field.name(): value }),
    )?;
    Ok(message.encode_to_vec())
}

/// `"Type.member" = …` and `Type.member = …` differ in TOML, and mean the same here.
fn entries(table: &toml::Table) -> Vec<(String, &toml::Value)> {
    let mut entries = Vec::new();
    for (key, value) in table {
        match value.as_table().filter(|_| !key.contains('.')) {
            Some(members) => entries
                .extend(members.iter().map(|(member, value)| (format!("{key}.{member}"), value))),
            None => entries.push((key.clone(), value)),
        }
    }
    entries
}

fn find_field(pool: &DescriptorPool, key: &str) -> Option<FieldDescriptor> {
    let (parent, member) = key.split_once('.')?;
    let mut messages = pool.all_messages().filter(|message| plain(message.name()) == plain(parent));
    messages.find_map(|message| message.fields().find(|field| plain(field.name()) == plain(member)))
}

fn declares(pool: &DescriptorPool, key: &str) -> bool {
    let is_it = |name: &str| plain(name) == plain(key);
    let has_it = |e: EnumDescriptor| {
        is_it(e.name()) || e.values().any(|value| is_it(&format!("{}.{}", e.name(), value.name())))
    };
    find_field(pool, key).is_some()
        || pool.all_messages().any(|message| is_it(message.name()))
        || pool.all_enums().any(has_it)
}
