//! A `basic` client.

use super::{Action, Dialect, NOT_FOR_CLIENTS, Notice, Seen, present};
use crate::wire::basic::proto::{self, MsgId};
use crate::wire::protobuf::{player_id, put};
use crate::wire::{Frame, Malformed};
use crate::world::{Cell, Move};
use prost::Message;

pub struct Basic;

impl Dialect for Basic {
    fn encode(&mut self, action: &Action, out: &mut Vec<u8>) {
        if let Action::Move(pose) = action {
            let Cell { x: pos_x, y: pos_y } = pose.position.cell();
            put(out, MsgId::CMove, &proto::CMove { pos_x, pos_y });
        }
    }

    fn decode(&mut self, frame: Frame, tell: &mut dyn FnMut(Notice)) -> Result<(), Malformed> {
        match MsgId::try_from(i32::from(frame.id)) {
            Ok(MsgId::SEnterGame) => {
                tell(Notice::Entered(seen(present(
                    proto::SEnterGame::decode(frame.body)?.player,
                )?)));
            }
            Ok(MsgId::SLeaveGame) => tell(Notice::Left),
            Ok(MsgId::SSpawn) => {
                let players = proto::SSpawn::decode(frame.body)?.players;
                players.into_iter().map(seen).map(Notice::Spawned).for_each(tell);
            }
            Ok(MsgId::SDespawn) => {
                let ids = proto::SDespawn::decode(frame.body)?.player_ids;
                ids.into_iter().map(player_id).map(Notice::Despawned).for_each(tell);
            }
            Ok(MsgId::SMove) => {
                let moved = proto::SMove::decode(frame.body)?;
                let to = Move::to(Cell::new(moved.pos_x, moved.pos_y));
                tell(Notice::Moved(player_id(moved.player_id), to));
            }
            _ => return Err(NOT_FOR_CLIENTS),
        }
        Ok(())
    }
}

fn seen(info: proto::PlayerInfo) -> Seen {
    Seen::new(player_id(info.player_id), info.name, Move::to(Cell::new(info.pos_x, info.pos_y)))
}
