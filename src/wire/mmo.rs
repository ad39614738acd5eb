//! The `mmo` protocol: typed objects on a 2D grid. See `proto/mmo.proto`.

use super::protobuf::{name_of, put, put_roster_of};
use super::{Character, Codec, Entry, Frame, Malformed, Pings, Profile, Reply, Request};
use crate::world::{Cell, Command, Direction, Event, GameObject, Move, Pose, State, Stats};
use prost::Message;
use proto::{CreatureState, MoveDir, MsgId};
use std::time::Duration;

#[allow(dead_code, reason = "the schema also declares what only clients use")]
pub mod proto {
    include!(concat!(env!("OUT_DIR"), "/madang.mmo.rs"));
}

#[derive(Clone)]
pub struct Mmo {
    entry: Entry,
}

impl Mmo {
    pub fn new(entry: Entry) -> Mmo {
        Mmo { entry }
    }
}

impl Codec for Mmo {
    fn encoding(&self) -> &'static str {
        "mmo"
    }

    fn fork(&self) -> Box<dyn Codec> {
        Box::new(self.clone())
    }

    fn profile(&self) -> Profile {
        let pings = Some(Pings { period: Duration::from_secs(5), required: true });
        Profile { entry: self.entry, pings, ..Profile::default() }
    }

    fn decode(&mut self, frame: Frame) -> Result<Request, Malformed> {
        Ok(match MsgId::try_from(i32::from(frame.id)) {
            Ok(MsgId::CMove) => match to_move(proto::CMove::decode(frame.body)?.pos_info) {
                Ok(change) => Request::Command(Command::Move(change)),
                Err(why) => Request::invalid(why),
            },
            Ok(MsgId::CSkill) => match proto::CSkill::decode(frame.body)?.info {
                Some(info) => Request::Command(Command::Skill(info.skill_id)),
                None => Request::invalid("info is missing"),
            },
            _ if self.entry == Entry::OnConnect => Request::UNKNOWN,
            Ok(MsgId::CLogin) => Request::Login(proto::CLogin::decode(frame.body)?.unique_id),
            Ok(MsgId::CCreatePlayer) => {
                Request::CreateCharacter(proto::CCreatePlayer::decode(frame.body)?.name)
            }
            Ok(MsgId::CEnterGame) => {
                Request::EnterAsCharacter(proto::CEnterGame::decode(frame.body)?.name)
            }
            Ok(MsgId::CPong) => Request::Pong(None),
            _ => Request::UNKNOWN,
        })
    }

    fn encode(&self, event: Event, out: &mut Vec<u8>) {
        match event {
            Event::Moved(object) => {
                let (object_id, pos_info) = (object.id().to_bits(), Some(object.pose.into()));
                put(out, MsgId::SMove, &proto::SMove { object_id, pos_info });
            }
            Event::Cast { caster, skill: skill_id } => {
                let (object_id, info) = (caster.to_bits(), Some(proto::SkillInfo { skill_id }));
                put(out, MsgId::SSkill, &proto::SSkill { object_id, info });
            }
            Event::HpChanged(object) => {
                let (object_id, hp) = (object.id().to_bits(), object.stats.hp);
                put(out, MsgId::SChangeHp, &proto::SChangeHp { object_id, hp });
            }
            Event::Died { victim, attacker } => {
                let (object_id, attacker_id) = (victim.to_bits(), attacker.to_bits());
                put(out, MsgId::SDie, &proto::SDie { object_id, attacker_id });
            }
            Event::StatsChanged(player) if self.entry == Entry::Login => {
                put(
                    out,
                    MsgId::SChangeStat,
                    &proto::SChangeStat { stat_info: Some(player.stats.into()) },
                );
            }
            _ => put_roster_of(out, event, |id| Some(id.to_bits()), info),
        }
    }

    fn reply(&mut self, reply: Reply, _: i64, out: &mut Vec<u8>) {
        match reply {
            Reply::Connected => put(out, MsgId::SConnected, &proto::SConnected {}),
            Reply::LoggedIn(characters) => {
                let players = characters.into_iter().flatten().map(lobby_info).collect();
                put(
                    out,
                    MsgId::SLogin,
                    &proto::SLogin { login_ok: characters.is_some().into(), players },
                );
            }
            Reply::Created(character) => put(
                out,
                MsgId::SCreatePlayer,
                &proto::SCreatePlayer { player: character.map(lobby_info) },
            ),
            Reply::Ping => put(out, MsgId::SPing, &proto::SPing {}),
            _ => {}
        }
    }
}

fn lobby_info(Character { id, name, stats }: &Character) -> proto::LobbyPlayerInfo {
    proto::LobbyPlayerInfo {
        player_db_id: *id as i32,
        name: name.clone(),
        stat_info: Some((*stats).into()),
    }
}

fn info(object: &GameObject) -> proto::ObjectInfo {
    let object_id = object.id().to_bits();
    proto::ObjectInfo {
        object_id,
        name: name_of(object, object_id),
        pos_info: Some(object.pose.into()),
        stat_info: Some(object.stats.into()),
    }
}

#[inline]
pub fn to_move(info: Option<proto::PositionInfo>) -> Result<Move, &'static str> {
    let info = info.ok_or("posInfo is missing")?;
    let state = match info.state.try_into().map_err(|_| "state is not a CreatureState")? {
        CreatureState::Idle => State::Idle,
        CreatureState::Moving => State::Moving,
        CreatureState::Skill => State::Skill,
        CreatureState::Dead => State::Dead,
    };
    let facing = match info.move_dir.try_into().map_err(|_| "moveDir is not a MoveDir")? {
        MoveDir::Up => Direction::Up,
        MoveDir::Down => Direction::Down,
        MoveDir::Left => Direction::Left,
        MoveDir::Right => Direction::Right,
    };
    Ok(Move::to(Cell::new(info.pos_x, info.pos_y)).facing(facing).in_state(state))
}

impl From<Pose> for proto::PositionInfo {
    fn from(pose: Pose) -> Self {
        let state = match pose.state {
            State::Idle => CreatureState::Idle,
            State::Moving => CreatureState::Moving,
            State::Skill => CreatureState::Skill,
            State::Dead => CreatureState::Dead,
        };
        let move_dir = match pose.facing {
            Direction::Up => MoveDir::Up,
            Direction::Down => MoveDir::Down,
            Direction::Left => MoveDir::Left,
            Direction::Right => MoveDir::Right,
        };
        let Cell { x: pos_x, y: pos_y } = pose.position.cell();
        Self { state: state.into(), move_dir: move_dir.into(), pos_x, pos_y }
    }
}

impl From<Stats> for proto::StatInfo {
    fn from(Stats { level, hp, max_hp, attack, speed, exp }: Stats) -> Self {
        Self { level, hp, max_hp, attack, speed, total_exp: exp }
    }
}

impl From<proto::StatInfo> for Stats {
    fn from(
        proto::StatInfo { level, hp, max_hp, attack, speed, total_exp }: proto::StatInfo,
    ) -> Self {
        Self { level, hp, max_hp, attack, speed, exp: total_exp }
    }
}
