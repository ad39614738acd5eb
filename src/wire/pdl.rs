//! The `pdl` protocol: players in 3D, as little-endian fields with nothing between them.

use super::frame::MAX_SHORT_BODY;
use super::{Codec, Frame, Framing, Malformed, Request};
use crate::world::{Command, Event, GameObject, Move, Vec3};
use bytes::{Buf, BufMut};
use std::borrow::Cow;

pub const S_BROADCAST_ENTER_GAME: u16 = 1;
pub const C_LEAVE_GAME: u16 = 2;
pub const S_BROADCAST_LEAVE_GAME: u16 = 3;
pub const S_PLAYER_LIST: u16 = 4;
pub const C_MOVE: u16 = 5;
pub const S_BROADCAST_MOVE: u16 = 6;

/// How many 17-byte entries fit a frame, after the count.
const MAX_LISTED: usize = (MAX_SHORT_BODY - 2) / 17;

pub struct Pdl;

impl Codec for Pdl {
    fn encoding(&self) -> Cow<'static, str> {
        "pdl".into()
    }

    fn fork(&self) -> Box<dyn Codec> {
        Box::new(Pdl)
    }

    fn decode(&mut self, mut frame: Frame) -> Result<Request, Malformed> {
        Ok(match frame.id {
            C_LEAVE_GAME => Request::Leave,
            C_MOVE => Request::Command(Command::Move(Move::to(get_position(&mut frame.body)?))),
            _ => Request::UNKNOWN,
        })
    }

    fn encode(&self, event: Event, out: &mut Vec<u8>) {
        match event {
            // A client never gets a second list.
            Event::Entered { player, others, again: true } => {
                put_each(out, S_BROADCAST_ENTER_GAME, others.iter().copied());
                put_each(out, S_BROADCAST_MOVE, [player]);
            }
            Event::Entered { player, others, again: false } => {
                let mut others = others.iter().copied().filter(|o| o.id().is_player());
                let listed: Vec<_> = others.by_ref().take(MAX_LISTED - 1).chain([player]).collect();
                Framing::Short.put(out, S_PLAYER_LIST, |out| {
                    out.put_u16_le(listed.len() as u16);
                    for entry in listed {
                        out.put_u8((entry.id() == player.id()).into());
                        put_player(out, entry);
                    }
                });
                put_each(out, S_BROADCAST_ENTER_GAME, others.chain([player]));
            }
            Event::Spawned(objects) => {
                put_each(out, S_BROADCAST_ENTER_GAME, objects.iter().copied())
            }
            Event::Despawned(ids) => {
                for id in ids.iter().filter(|id| id.is_player()) {
                    Framing::Short
                        .put(out, S_BROADCAST_LEAVE_GAME, |out| out.put_u32_le(id.number()));
                }
            }
            Event::Moved(object) => put_each(out, S_BROADCAST_MOVE, [object]),
            _ => {}
        }
    }
}

/// Appends a frame for each of `objects` that is a player.
fn put_each<'a>(out: &mut Vec<u8>, id: u16, objects: impl IntoIterator<Item = &'a GameObject>) {
    for player in objects.into_iter().filter(|o| o.id().is_player()) {
        Framing::Short.put(out, id, |out| put_player(out, player));
    }
}

fn put_player(out: &mut Vec<u8>, player: &GameObject) {
    out.put_u32_le(player.id().number());
    put_position(out, player.pose.position);
}

pub fn put_position(out: &mut Vec<u8>, position: Vec3) {
    out.extend_from_slice(position.to_array().map(f32::to_le_bytes).as_flattened());
}

#[inline]
pub fn get_position(body: &mut &[u8]) -> Result<Vec3, Malformed> {
    Ok(Vec3::new(body.try_get_f32_le()?, body.try_get_f32_le()?, body.try_get_f32_le()?))
}
