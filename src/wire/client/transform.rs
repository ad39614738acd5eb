//! A `transform` client.

use super::{Action, Dialect, Notice, Seen, present, roster};
use crate::wire::protobuf::{player_id, put};
use crate::wire::transform::proto::{self, MsgId};
use crate::wire::{Frame, Malformed};
use crate::world::{Move, Vec3};
use prost::Message;

pub struct Transform;

impl Dialect for Transform {
    fn encode(&mut self, action: &Action, out: &mut Vec<u8>) {
        match action {
            Action::Move(pose) => {
                let (pos_info, rotate_info) =
                    (Some(pose.position.into()), Some(pose.rotation.into()));
                put(out, MsgId::CMove, &proto::CMove { pos_info, rotate_info });
            }
            Action::Animation(name) => {
                put(out, MsgId::CAnimation, &proto::CAnimation { name: name.clone() })
            }
            _ => {}
        }
    }

    fn decode(&mut self, frame: Frame, tell: &mut dyn FnMut(Notice)) -> Result<(), Malformed> {
        let notice = match MsgId::try_from(i32::from(frame.id)) {
            Ok(MsgId::SMove) => {
                let moved = proto::SMove::decode(frame.body)?;
                let change =
                    Move::to(present(moved.pos_info)?).rotated(present(moved.rotate_info)?.into());
                Notice::Moved(player_id(moved.player_id), change)
            }
            Ok(MsgId::SRotate) => {
                let turned = proto::SRotate::decode(frame.body)?;
                Notice::Moved(
                    player_id(turned.player_id),
                    Move::default().rotated(present(turned.rotate_info)?.into()),
                )
            }
            Ok(MsgId::SAnimation) => {
                let animation = proto::SAnimation::decode(frame.body)?;
                Notice::Animated(player_id(animation.player_id), animation.name)
            }
            _ => return roster::decode(frame, |number| Ok(player_id(number)), seen, tell),
        };
        tell(notice);
        Ok(())
    }
}

fn seen(info: proto::PlayerInfo) -> Result<Seen, Malformed> {
    let at = Move::to(Vec3::new(info.pos_x, info.pos_y, info.pos_z))
        .rotated(Vec3::new(info.rot_x, info.rot_y, info.rot_z));
    Ok(Seen::new(player_id(info.player_id), info.name, at))
}
