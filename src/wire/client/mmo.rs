//! An `mmo` client.

use super::{Action, Dialect, Notice, Seen, present, roster};
use crate::wire::mmo::proto::{self, MsgId};
use crate::wire::mmo::to_move;
use crate::wire::protobuf::put;
use crate::wire::{Character, Frame, Malformed};
use crate::world::ObjectId;
use prost::Message;

pub struct Mmo;

impl Dialect for Mmo {
    fn encode(&mut self, action: &Action, out: &mut Vec<u8>) {
        match action.clone() {
            Action::Move(pose) => {
                put(out, MsgId::CMove, &proto::CMove { pos_info: Some(pose.into()) })
            }
            Action::Skill(skill_id) => put(
                out,
                MsgId::CSkill,
                &proto::CSkill { info: Some(proto::SkillInfo { skill_id }) },
            ),
            Action::Login(unique_id) => put(out, MsgId::CLogin, &proto::CLogin { unique_id }),
            Action::CreateCharacter(name) => {
                put(out, MsgId::CCreatePlayer, &proto::CCreatePlayer { name })
            }
            Action::EnterAsCharacter(name) => {
                put(out, MsgId::CEnterGame, &proto::CEnterGame { name })
            }
            Action::Pong(_) => put(out, MsgId::CPong, &proto::CPong {}),
            _ => {}
        }
    }

    fn decode(&mut self, frame: Frame, tell: &mut dyn FnMut(Notice)) -> Result<(), Malformed> {
        match MsgId::try_from(i32::from(frame.id)) {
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
            Ok(MsgId::SConnected) => tell(Notice::Connected),
            Ok(MsgId::SLogin) => {
                let login = proto::SLogin::decode(frame.body)?;
                let characters =
                    login.players.into_iter().map(character).collect::<Result<_, _>>()?;
                tell(Notice::LoggedIn((login.login_ok == 1).then_some(characters)));
            }
            Ok(MsgId::SCreatePlayer) => tell(Notice::Created(
                proto::SCreatePlayer::decode(frame.body)?.player.map(character).transpose()?,
            )),
            Ok(MsgId::SChangeStat) => tell(Notice::StatsChanged(
                present(proto::SChangeStat::decode(frame.body)?.stat_info)?.into(),
            )),
            Ok(MsgId::SPing) => tell(Notice::Ping(0)),
            _ => return roster::decode(frame, id, seen, tell),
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

fn character(info: proto::LobbyPlayerInfo) -> Result<Character, Malformed> {
    Ok(Character {
        id: info.player_db_id.into(),
        name: info.name,
        stats: present(info.stat_info)?.into(),
    })
}
