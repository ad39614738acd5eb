//! An `mmo` client.

use super::{Action, Dialect, NOT_FOR_CLIENTS, Notice, Seen, present};
use crate::wire::mmo::proto::{self, MsgId};
use crate::wire::mmo::to_move;
use crate::wire::protobuf::put;
use crate::wire::{Frame, Malformed};
use crate::world::ObjectId;
use prost::Message;

pub struct Mmo;

impl Dialect for Mmo {
    fn encode(&mut self, action: &Action, out: &mut Vec<u8>) {
        match *action {
            Action::Move(pose) => {
                put(out, MsgId::CMove, &proto::CMove { pos_info: Some(pose.into()) })
            }
            Action::Skill(skill_id) => put(
                out,
                MsgId::CSkill,
                &proto::CSkill { info: Some(proto::SkillInfo { skill_id }) },
            ),
            Action::Leave => {}
        }
    }

    fn decode(&mut self, frame: Frame, tell: &mut dyn FnMut(Notice)) -> Result<(), Malformed> {
        match MsgId::try_from(i32::from(frame.id)) {
            Ok(MsgId::SEnterGame) => {
                tell(Notice::Entered(seen(present(
                    proto::SEnterGame::decode(frame.body)?.player,
                )?)?));
            }
            Ok(MsgId::SLeaveGame) => tell(Notice::Left),
            Ok(MsgId::SSpawn) => {
                for info in proto::SSpawn::decode(frame.body)?.objects {
                    tell(Notice::Spawned(seen(info)?));
                }
            }
            Ok(MsgId::SDespawn) => {
                for bits in proto::SDespawn::decode(frame.body)?.object_ids {
                    tell(Notice::Despawned(id(bits)?));
                }
            }
            Ok(MsgId::SMove) => {
                let moved = proto::SMove::decode(frame.body)?;
                let to = to_move(moved.pos_info).map_err(Malformed::Senseless)?;
                tell(Notice::Moved(id(moved.object_id)?, to));
            }
            Ok(MsgId::SSkill) => {
                let cast = proto::SSkill::decode(frame.body)?;
                tell(Notice::Cast(id(cast.object_id)?, present(cast.info)?.skill_id));
            }
            Ok(MsgId::SChangeHp) => {
                let change = proto::SChangeHp::decode(frame.body)?;
                tell(Notice::HpChanged(id(change.object_id)?, change.hp));
            }
            Ok(MsgId::SDie) => {
                let death = proto::SDie::decode(frame.body)?;
                tell(Notice::Died(id(death.object_id)?, id(death.attacker_id)?));
            }
            _ => return Err(NOT_FOR_CLIENTS),
        }
        Ok(())
    }
}

fn id(bits: i32) -> Result<ObjectId, Malformed> {
    ObjectId::from_bits(bits).ok_or(Malformed::Senseless("an object id has no type"))
}

fn seen(info: proto::ObjectInfo) -> Result<Seen, Malformed> {
    let at = to_move(info.pos_info).map_err(Malformed::Senseless)?;
    let stats = present(info.stat_info)?.into();
    Ok(Seen { stats, ..Seen::new(id(info.object_id)?, info.name, at) })
}
