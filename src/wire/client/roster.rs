//! Ids 0 to 3 of the protobuf protocols with the short header.

use super::{NOT_FOR_CLIENTS, Notice, Seen, present};
use crate::wire::protobuf::*;
use crate::wire::{Frame, Malformed};
use crate::world::ObjectId;
use prost::Message;

pub fn decode<T: Info>(
    frame: Frame,
    id: fn(i32) -> Result<ObjectId, Malformed>,
    seen: fn(T) -> Result<Seen, Malformed>,
    tell: &mut dyn FnMut(Notice),
) -> Result<(), Malformed> {
    match frame.id.into() {
        S_ENTER_GAME => {
            tell(Notice::Entered(seen(present(Infos::decode(frame.body)?.list.pop())?)?))
        }
        S_LEAVE_GAME => tell(Notice::Left),
        S_SPAWN => {
            for info in Infos::decode(frame.body)?.list {
                tell(Notice::Spawned(seen(info)?));
            }
        }
        S_DESPAWN => {
            for bits in Ids::decode(frame.body)?.list {
                tell(Notice::Despawned(id(bits)?));
            }
        }
        _ => return Err(NOT_FOR_CLIENTS),
    }
    Ok(())
}
