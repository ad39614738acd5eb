//! An `envelope` or `envelope-seq` client. It turns each list of locations into the spawns, moves
//! and despawns that set it apart from the one before.

use super::{Action, Dialect, NOT_FOR_CLIENTS, Notice, Seen};
use crate::wire::envelope::{self, LOCATION_UPDATE, proto};
use crate::wire::protobuf::player_id;
use crate::wire::{DEFAULT_VERSION, Frame, Framing, Malformed, Sight};
use crate::world::{Move, ObjectId, Vec3};
use prost::Message;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

pub struct Envelope {
    dialect: &'static envelope::Dialect,
    device: String,
    sequence: u32,
    /// Where it last said it is.
    position: Vec3,
    listed: FxHashMap<ObjectId, Vec3>,
}

/// These protocols name players and do not number them, so a client makes up ids: the real one for
/// a default name, distinct ones for names that differ in a final number, else a hash.
fn id_of(name: &str) -> ObjectId {
    const MADE_UP: u32 = 1 << 23;
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = name[stem.len()..].parse::<u32>().unwrap_or(0);
    let base = if stem == "Player_" {
        0
    } else {
        FxBuildHasher.hash_one(stem) as u32 & (MADE_UP / 2 - 1) | MADE_UP
    };
    player_id(base.wrapping_add(number) as i32)
}

impl Envelope {
    pub fn new(dialect: &'static envelope::Dialect) -> Envelope {
        let (device, position, listed) = Default::default();
        Envelope { dialect, device, sequence: 0, position, listed }
    }

    fn request(&mut self, handler_id: u32, payload: &impl Message, out: &mut Vec<u8>) {
        self.sequence += 1;
        let (user_id, version, payload) =
            (self.device.clone(), DEFAULT_VERSION.into(), payload.encode_to_vec());
        let (normal, sequence) = (self.dialect.normal, self.sequence);
        if self.dialect.sequenced {
            Framing::Envelope.put_message(
                out,
                normal,
                &proto::SeqRequest { handler_id, user_id, version, sequence, payload },
            );
        } else {
            Framing::Envelope.put_message(
                out,
                normal,
                &proto::Request { handler_id, user_id, version, payload },
            );
        }
    }

    fn response(&mut self, body: &[u8]) -> Result<Notice, Malformed> {
        let (code, data) = if self.dialect.sequenced {
            proto::SeqResponse::decode(body).map(|r| (r.response_code(), r.data))?
        } else {
            proto::Response::decode(body).map(|r| (r.response_code(), r.data))?
        };
        if code != 0 {
            return Ok(Notice::Refused(code));
        }
        let (name, x, y) = if self.dialect.sequenced {
            proto::InitResponse::decode(&*data).map(|r| (r.user_id.clone(), r.x(), r.y()))?
        } else {
            #[derive(serde::Deserialize)]
            #[serde(rename_all = "camelCase")]
            struct Data {
                user_id: String,
                x: f32,
                y: f32,
            }
            let data: Data = serde_json::from_slice(&data)
                .map_err(|_| Malformed::Senseless("the data is not init's JSON"))?;
            (data.user_id, data.x, data.y)
        };
        (self.device, self.position) = (name.clone(), Vec3::new(x, 0.0, y));
        self.listed.insert(id_of(&name), self.position);
        Ok(Notice::Entered(Seen::new(id_of(&name), name, Move::to(self.position))))
    }

    fn list(&mut self, body: &[u8], tell: &mut dyn FnMut(Notice)) -> Result<(), Malformed> {
        let mut before = std::mem::take(&mut self.listed);
        self.listed.reserve(before.len());
        if self.dialect.sight == Sight::OnRequest {
            // The list leaves the receiver out, and stands for the echo of its own move.
            before.remove(&id_of(&self.device));
            tell(Notice::Moved(id_of(&self.device), Move::to(self.position)));
        }
        for user in proto::LocationUpdate::decode(body)?.users {
            let (id, at) = (id_of(&user.id), Vec3::new(user.x(), 0.0, user.y()));
            if user.player_id() > 3 {
                return Err(Malformed::Senseless("a skin is above 3"));
            }
            self.listed.insert(id, at);
            match before.remove(&id) {
                None => tell(Notice::Spawned(Seen::new(id, user.id, Move::to(at)))),
                Some(was) if was != at => tell(Notice::Moved(id, Move::to(at))),
                Some(_) => {}
            }
        }
        before.into_keys().map(Notice::Despawned).for_each(tell);
        Ok(())
    }
}

impl Dialect for Envelope {
    fn framing(&self) -> Framing {
        Framing::Envelope
    }

    fn encode(&mut self, action: &Action, out: &mut Vec<u8>) {
        match *action {
            Action::Init(ref device_id) => {
                // It jumps and does not walk, so it names a speed at which projecting changes nothing.
                let init = proto::Init {
                    device_id: device_id.clone(),
                    speed: f32::from_bits(1),
                    ..Default::default()
                };
                self.request(self.dialect.init, &init, out);
            }
            Action::Move(pose) => {
                let Vec3 { x, z: y, .. } = pose.position;
                self.position = Vec3::new(x, 0.0, y);
                self.request(self.dialect.location, &proto::Location { x, y, timestamp: 0 }, out);
            }
            Action::Pong(timestamp) => {
                Framing::Envelope.put_message(out, self.dialect.ping, &proto::Ping { timestamp })
            }
            _ => {}
        }
    }

    fn decode(&mut self, frame: Frame, tell: &mut dyn FnMut(Notice)) -> Result<(), Malformed> {
        match frame.id {
            LOCATION_UPDATE => self.list(frame.body, tell)?,
            id if id == self.dialect.ping => {
                tell(Notice::Ping(proto::Ping::decode(frame.body)?.timestamp))
            }
            id if id == self.dialect.normal => tell(self.response(frame.body)?),
            _ => return Err(NOT_FOR_CLIENTS),
        }
        Ok(())
    }
}
