//! What the protobuf protocols share: framing a message, and splitting a long list.

use super::frame;
use crate::world::{GameObject, Kind, ObjectId};
use prost::Message;

/// Appends `message` as one frame.
pub fn put(out: &mut Vec<u8>, id: impl Into<i32>, message: &impl Message) {
    frame::put(out, id.into() as u16, |out| {
        message.encode(out).expect("a Vec grows to fit");
    });
}

/// Appends `items` as the list of as many messages as it takes to keep each within a frame. An
/// empty list is still one message.
pub fn put_list<T: Message, M: Message>(
    out: &mut Vec<u8>,
    id: impl Into<i32> + Copy,
    items: impl Iterator<Item = T>,
    message: impl Fn(Vec<T>) -> M,
) {
    /// An item's tag and length, or its share of those of a packed list.
    const OVERHEAD: usize = 4;
    let (mut list, mut size) = (Vec::new(), 0);
    for item in items {
        let item_size = item.encoded_len() + OVERHEAD;
        if size + item_size > frame::MAX_BODY {
            put(out, id, &message(std::mem::take(&mut list)));
            size = 0;
        }
        size += item_size;
        list.push(item);
    }
    put(out, id, &message(list));
}

/// An object's name, for a protocol that carries its id as `id`.
pub fn name_of(object: &GameObject, id: i32) -> String {
    if object.name.is_empty() && object.id().is_player() {
        format!("Player_{id}")
    } else {
        object.name.clone()
    }
}

/// The player that a protocol with no other kinds calls `number`.
pub fn player_id(number: i32) -> ObjectId {
    ObjectId::new(Kind::Player, number as u32)
}
