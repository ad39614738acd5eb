//! A `basic` client.

use super::{Action, Dialect, Notice, Seen, roster};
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
            Ok(MsgId::SMove) => {
                let moved = proto::SMove::decode(frame.body)?;
                let to = Move::to(Cell::new(moved.pos_x, moved.pos_y));
                tell(Notice::Moved(player_id(moved.player_id), to));
            }
            _ => return roster::decode(frame, |number| Ok(player_id(number)), seen, tell),
        }
        Ok(())
    }
}

fn seen(info: proto::PlayerInfo) -> Result<Seen, Malformed> {
    Ok(Seen::new(player_id(info.player_id), info.name, Move::to(Cell::new(info.pos_x, info.pos_y))))
}
