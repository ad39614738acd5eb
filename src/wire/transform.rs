//! The `transform` protocol: players in 3D, with rotation. See `proto/transform.proto`.

use super::protobuf::{name_of, put, put_roster};
use super::{Codec, Frame, Malformed, Request};
use crate::world::{Command, Event, GameObject, Move, Vec3};
use prost::Message;
use proto::MsgId;
use std::borrow::Cow;

#[allow(dead_code, reason = "ids 0 to 3 are written by code that all protocols share")]
pub mod proto {
    include!(concat!(env!("OUT_DIR"), "/madang.transform.rs"));
}

pub struct Transform;

impl Codec for Transform {
    fn encoding(&self) -> Cow<'static, str> {
        "transform".into()
    }

    fn fork(&self) -> Box<dyn Codec> {
        Box::new(Transform)
    }

    fn decode(&mut self, frame: Frame) -> Result<Request, Malformed> {
        let change = match MsgId::try_from(i32::from(frame.id)) {
            Ok(MsgId::CMove) => {
                let proto::CMove { pos_info, rotate_info } = Message::decode(frame.body)?;
                Move {
                    position: pos_info.map(Vec3::from),
                    rotation: rotate_info.map(Vec3::from),
                    ..Move::default()
                }
            }
            Ok(MsgId::CRotate) => match proto::CRotate::decode(frame.body)?.rotate_info {
                Some(rotation) => Move::turn(rotation.into()),
                None => return Ok(Request::invalid("rotateInfo is missing")),
            },
            Ok(MsgId::CAnimation) => {
                return Ok(Request::animation(proto::CAnimation::decode(frame.body)?.name));
            }
            _ => return Ok(Request::UNKNOWN),
        };
        Ok(Request::Command(Command::Move(change)))
    }

    fn encode(&self, event: Event, out: &mut Vec<u8>) {
        match event {
            Event::Moved(object) if object.id().is_player() => {
                let (pos_info, rotate_info) =
                    (Some(object.pose.position.into()), Some(object.pose.rotation.into()));
                put(
                    out,
                    MsgId::SMove,
                    &proto::SMove { player_id: object.id().number() as i32, pos_info, rotate_info },
                );
            }
            Event::Turned(object) if object.id().is_player() => {
                let (player_id, rotate_info) =
                    (object.id().number() as i32, Some(object.pose.rotation.into()));
                put(out, MsgId::SRotate, &proto::SRotate { player_id, rotate_info });
            }
            Event::Animated { object, name } if object.is_player() => {
                put(
                    out,
                    MsgId::SAnimation,
                    &proto::SAnimation { player_id: object.number() as i32, name: name.into() },
                );
            }
            _ => put_roster(out, event, info),
        }
    }
}

fn info(player: &GameObject) -> proto::PlayerInfo {
    let [pos_x, pos_y, pos_z] = player.pose.position.to_array();
    let [rot_x, rot_y, rot_z] = player.pose.rotation.to_array();
    let player_id = player.id().number() as i32;
    proto::PlayerInfo {
        player_id,
        name: name_of(player, player_id),
        pos_x,
        pos_y,
        pos_z,
        rot_x,
        rot_y,
        rot_z,
    }
}

impl From<proto::PositionInfo> for Vec3 {
    fn from(info: proto::PositionInfo) -> Vec3 {
        Vec3::new(info.pos_x, info.pos_y, info.pos_z)
    }
}

impl From<Vec3> for proto::PositionInfo {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { pos_x: x, pos_y: y, pos_z: z }
    }
}

impl From<proto::RotateInfo> for Vec3 {
    fn from(info: proto::RotateInfo) -> Vec3 {
        Vec3::new(info.rotate_x, info.rotate_y, info.rotate_z)
    }
}

impl From<Vec3> for proto::RotateInfo {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { rotate_x: x, rotate_y: y, rotate_z: z }
    }
}
