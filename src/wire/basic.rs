//! The `basic` protocol: players in 2D. See `proto/basic.proto`.

use super::protobuf::{name_of, put, put_list};
use super::{Codec, Frame, Malformed, Request};
use crate::world::{Cell, Command, Event, GameObject, Move};
use prost::Message;
use proto::MsgId;

pub mod proto {
    include!(concat!(env!("OUT_DIR"), "/madang.basic.rs"));
}

pub struct Basic;

impl Codec for Basic {
    fn encoding(&self) -> &'static str {
        "basic"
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
            _ => Request::Unknown,
        })
    }

    fn encode(&self, event: Event, out: &mut Vec<u8>) {
        match event {
            Event::Entered { player, others } => {
                put(out, MsgId::SEnterGame, &proto::SEnterGame { player: Some(info(player)) });
                put_spawn(out, others);
            }
            Event::Left => put(out, MsgId::SLeaveGame, &proto::SLeaveGame {}),
            Event::Spawned(objects) if objects.iter().any(|o| o.id().is_player()) => {
                put_spawn(out, objects);
            }
            Event::Despawned(ids) if ids.iter().any(|id| id.is_player()) => {
                let ids = ids.iter().filter(|id| id.is_player()).map(|id| id.number() as i32);
                put_list(out, MsgId::SDespawn, ids, |player_ids| proto::SDespawn { player_ids });
            }
            Event::Moved(object) if object.id().is_player() => {
                let Cell { x: pos_x, y: pos_y } = object.cell();
                let player_id = object.id().number() as i32;
                put(out, MsgId::SMove, &proto::SMove { player_id, pos_x, pos_y });
            }
            _ => {}
        }
    }
}

fn put_spawn(out: &mut Vec<u8>, objects: &[&GameObject]) {
    let players = objects.iter().filter(|o| o.id().is_player()).map(|player| info(player));
    put_list(out, MsgId::SSpawn, players, |players| proto::SSpawn { players });
}

fn info(player: &GameObject) -> proto::PlayerInfo {
    let Cell { x: pos_x, y: pos_y } = player.cell();
    let player_id = player.id().number() as i32;
    proto::PlayerInfo { player_id, name: name_of(player, player_id), pos_x, pos_y }
}
