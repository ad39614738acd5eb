//! The `basic` protocol: players in 2D. See `proto/basic.proto`.

use super::protobuf::{name_of, put, put_roster};
use super::{Codec, Frame, Malformed, Request};
use crate::world::{Cell, Command, Event, GameObject, Move};
use prost::Message;
use proto::MsgId;
use std::borrow::Cow;

#[allow(dead_code, reason = "ids 0 to 3 are written by code that all protocols share")]
pub mod proto {
    include!(concat!(env!("OUT_DIR"), "/madang.basic.rs"));
}

pub struct Basic;

impl Codec for Basic {
    fn encoding(&self) -> Cow<'static, str> {
        "basic".into()
    }

    fn fork(&self) -> Box<dyn Codec> {
        Box::new(Basic)
    }

    fn decode(&mut self, frame: Frame) -> Result<Request, Malformed> {
        Ok(match MsgId::try_from(i32::from(frame.id)) {
            Ok(MsgId::CMove) => {
                let to = proto::CMove::decode(frame.body)?;
                Request::Command(Command::Move(Move::to(Cell::new(to.pos_x, to.pos_y))))
            }
            _ => Request::UNKNOWN,
        })
    }

    fn encode(&self, event: Event, out: &mut Vec<u8>) {
        match event {
            Event::Moved(object) if object.id().is_player() => {
                let Cell { x: pos_x, y: pos_y } = object.cell();
                let player_id = object.id().number() as i32;
                put(out, MsgId::SMove, &proto::SMove { player_id, pos_x, pos_y });
            }
            _ => put_roster(out, event, info),
        }
    }
}

fn info(player: &GameObject) -> proto::PlayerInfo {
    let Cell { x: pos_x, y: pos_y } = player.cell();
    let player_id = player.id().number() as i32;
    proto::PlayerInfo { player_id, name: name_of(player, player_id), pos_x, pos_y }
}
