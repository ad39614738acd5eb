//! The packets of a protobuf protocol by id and by name, for what must handle any of them.

use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, SerializeOptions};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub static SCHEMAS: LazyLock<DescriptorPool> = LazyLock::new(|| {
    DescriptorPool::decode(&include_bytes!(concat!(env!("OUT_DIR"), "/schemas.bin"))[..])
        .expect("the build wrote it")
});

pub struct Catalog(BTreeMap<u16, MessageDescriptor>);

impl Catalog {
    /// For an encoding whose schema has a `MsgId`, where `S_ENTER_GAME` names `S_EnterGame`.
    pub fn of(encoding: &str) -> Option<Catalog> {
        let ids =
            SCHEMAS.get_enum_by_name(&format!("madang.{}.MsgId", encoding.split('+').next()?))?;
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let file = ids.parent_file();
        let message =
            |name: &str| file.messages().find(|message| plain(message.name()) == plain(name));
        Some(Catalog(
            ids.values().filter_map(|id| Some((id.number() as u16, message(id.name())?))).collect(),
        ))
    }

    pub fn by_id(&self, id: u16) -> Option<&MessageDescriptor> {
        self.0.get(&id)
    }

    pub fn by_name(&self, name: &str) -> Option<(u16, &MessageDescriptor)> {
        self.0
            .iter()
            .find(|(_, message)| message.name() == name)
            .map(|(&id, message)| (id, message))
    }
}

/// A body as proto3 JSON. Zeros are written out, so that a reader need not know the defaults.
pub fn to_json(message: &MessageDescriptor, body: &[u8]) -> Result<Value, prost::DecodeError> {
    let options = SerializeOptions::new().skip_default_fields(false);
    let decoded = DynamicMessage::decode(message.clone(), body)?;
    Ok(decoded.serialize_with_options(serde_json::value::Serializer, &options).unwrap_or_default())
}
