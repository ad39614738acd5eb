//! A `pdl` client.

use super::{Action, Dialect, NOT_FOR_CLIENTS, Notice, Seen};
use crate::wire::pdl::*;
use crate::wire::protobuf::player_id;
use crate::wire::{Frame, Framing, Malformed};
use crate::world::{Move, ObjectId};
use bytes::Buf;

#[derive(Default)]
pub struct Pdl {
    /// The client's own id, from its list until the broadcast of its own entry has come.
    unannounced: Option<ObjectId>,
}

impl Dialect for Pdl {
    fn encode(&mut self, action: &Action, out: &mut Vec<u8>) {
        match action {
            Action::Move(pose) => {
                Framing::Short.put(out, C_MOVE, |out| put_position(out, pose.position))
            }
            Action::Leave => Framing::Short.put(out, C_LEAVE_GAME, |_| {}),
            _ => {}
        }
    }

    fn decode(&mut self, frame: Frame, tell: &mut dyn FnMut(Notice)) -> Result<(), Malformed> {
        let body = &mut { frame.body };
        match frame.id {
            S_PLAYER_LIST => {
                let mut others = Vec::new();
                for left in (0..body.try_get_u16_le()?).rev() {
                    if (body.try_get_u8()? == 1) != (left == 0) {
                        return Err(Malformed::Senseless("the receiver alone must end its list"));
                    }
                    others.push(get_player(body)?);
                }
                let own = others.pop().ok_or(Malformed::Senseless("the list is empty"))?;
                self.unannounced = Some(own.id);
                tell(Notice::Entered(own));
                others.into_iter().map(Notice::Spawned).for_each(tell);
            }
            S_BROADCAST_ENTER_GAME => {
                let player = get_player(body)?;
                if self.unannounced.take_if(|own| *own == player.id).is_none() {
                    tell(Notice::Spawned(player));
                }
            }
            S_BROADCAST_LEAVE_GAME => tell(Notice::Despawned(player_id(body.try_get_i32_le()?))),
            S_BROADCAST_MOVE => {
                tell(Notice::Moved(
                    player_id(body.try_get_i32_le()?),
                    Move::to(get_position(body)?),
                ));
            }
            _ => return Err(NOT_FOR_CLIENTS),
        }
        Ok(())
    }
}

fn get_player(body: &mut &[u8]) -> Result<Seen, Malformed> {
    Ok(Seen::new(player_id(body.try_get_i32_le()?), String::new(), Move::to(get_position(body)?)))
}
