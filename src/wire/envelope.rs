//! The `envelope` and `envelope-seq` protocols: two dialects of one. See `proto/envelope.proto`.

use super::protobuf::name_of;
use super::{
    Codec, Device, Entry, Frame, Framing, Malformed, Pings, Profile, Reply, Request, Sight,
};
use crate::world::{Command, ErrorCode, Event, GameObject, Move, Refusal, Vec3};
use prost::Message;
use std::borrow::Cow;
use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;

pub mod proto {
    include!(concat!(env!("OUT_DIR"), "/madang.envelope.rs"));
}

pub const LOCATION_UPDATE: u16 = 3;
const ERROR_HANDLER: u32 = u32::MAX;
const DEFAULT_SPEED: f32 = 3.0;

/// The stock client has four skins, and fails on any other.
const SKINS: u32 = 4;

/// All that the two differ in.
pub struct Dialect {
    pub name: &'static str,
    /// Whether requests and responses have a sequence number, and data is protobuf and not JSON.
    pub sequenced: bool,
    pub sight: Sight,
    pub ping: u16,
    pub normal: u16,
    pub init: u32,
    pub location: u32,
    pub direction: Option<u32>,
    /// For an unknown packet type, an unknown handler, undecodable, missing, no user, and invalid.
    codes: [u32; 6],
}

pub const STOCK: Dialect = Dialect {
    name: "envelope",
    sequenced: false,
    sight: Sight::OnRequest,
    ping: 0,
    normal: 1,
    init: 0,
    location: 2,
    direction: None,
    codes: [10007, 10002, 10003, 10005, 10006, 10007],
};

pub const SEQ: Dialect = Dialect {
    name: "envelope-seq",
    sequenced: true,
    sight: Sight::Periodic(Duration::from_millis(100)),
    ping: 27,
    normal: 75,
    init: 1431,
    location: 6306,
    direction: Some(5230),
    codes: [10002, 10003, 10004, 10006, 10007, 10008],
};

#[derive(Clone)]
pub struct Envelope {
    dialect: &'static Dialect,
    version: Rc<str>,
    sequence: u32,
}

impl Envelope {
    pub fn new(dialect: &'static Dialect, version: Rc<str>) -> Envelope {
        Envelope { dialect, version, sequence: 0 }
    }

    fn request(&self, frame: Frame) -> Result<Request, prost::DecodeError> {
        let dialect = self.dialect;
        let refuse = |code: ErrorCode, why| Ok(Request::Invalid(code.because(why)));
        let (handler, version, payload) = match frame.id {
            id if id == dialect.ping => {
                return Ok(Request::Pong(Some(proto::Ping::decode(frame.body)?.timestamp)));
            }
            id if id != dialect.normal => return Ok(Request::UNKNOWN),
            _ if dialect.sequenced => proto::SeqRequest::decode(frame.body)
                .map(|r| (r.handler_id, r.version, r.payload))?,
            _ => {
                proto::Request::decode(frame.body).map(|r| (r.handler_id, r.version, r.payload))?
            }
        };
        if version != *self.version {
            refuse(
                ErrorCode::WrongVersion,
                "the client's version is not the server's client_version",
            )
        } else if handler == dialect.init {
            Ok(init(Message::decode(&*payload)?))
        } else if handler == dialect.location {
            let proto::Location { x, y, .. } = Message::decode(&*payload)?;
            Ok(Request::Command(Command::Move(Move::to(Vec3::new(x, 0.0, y)))))
        } else if Some(handler) == dialect.direction {
            let bits = proto::Direction::decode(&*payload)?.directions;
            let [up, down, left, right] = [0, 1, 2, 3].map(|bit| (bits >> bit & 1) as f32);
            Ok(Request::Command(Command::Steer(Vec3::new(right - left, 0.0, up - down))))
        } else {
            refuse(ErrorCode::UnknownHandler, "the protocol has no such handler")
        }
    }

    fn respond(
        &mut self,
        handler: u32,
        code: u32,
        data: Vec<u8>,
        timestamp: i64,
        out: &mut Vec<u8>,
    ) {
        let (handler_id, response_code, normal) = (Some(handler), Some(code), self.dialect.normal);
        if self.dialect.sequenced {
            self.sequence += u32::from(code == 0);
            let sequence = Some(if code == 0 { self.sequence } else { 0 });
            Framing::Envelope.put_message(
                out,
                normal,
                &proto::SeqResponse { handler_id, response_code, timestamp, sequence, data },
            );
        } else {
            Framing::Envelope.put_message(
                out,
                normal,
                &proto::Response { handler_id, response_code, timestamp, data },
            );
        }
    }

    fn refuse(&mut self, code: ErrorCode, message: String, unix_ms: i64, out: &mut Vec<u8>) {
        let data = if self.dialect.sequenced {
            proto::Error { message }.encode_to_vec()
        } else {
            serde_json::json!({ "message": message }).to_string().into()
        };
        self.respond(ERROR_HANDLER, self.code(code), data, unix_ms, out);
    }

    fn code(&self, code: ErrorCode) -> u32 {
        let [packet, handler, undecodable, missing, no_user, invalid] = self.dialect.codes;
        match code {
            ErrorCode::WrongVersion => 10001,
            ErrorCode::UnknownPacket => packet,
            ErrorCode::UnknownHandler => handler,
            ErrorCode::Undecodable => undecodable,
            ErrorCode::Missing => missing,
            ErrorCode::NotInRoom => no_user,
            _ => invalid,
        }
    }
}

fn init(proto::Init { device_id: id, player_id: skin, latency, speed }: proto::Init) -> Request {
    if id.is_empty() {
        return Request::Invalid(ErrorCode::Missing.because("deviceId is missing"));
    }
    let latency = Duration::try_from_secs_f32(latency / 1e3).unwrap_or_default();
    Request::Init(Device {
        id,
        skin,
        latency,
        speed: if speed > 0.0 { speed } else { DEFAULT_SPEED },
    })
}

impl Codec for Envelope {
    fn encoding(&self) -> Cow<'static, str> {
        self.dialect.name.into()
    }

    fn fork(&self) -> Box<dyn Codec> {
        Box::new(self.clone())
    }

    fn profile(&self) -> Profile {
        let pings = Some(Pings { period: Duration::from_secs(1), required: false });
        Profile {
            framing: Framing::Envelope,
            entry: Entry::Login,
            sight: self.dialect.sight,
            pings,
            ..Profile::default()
        }
    }

    fn decode(&mut self, frame: Frame) -> Result<Request, Malformed> {
        Ok(self.request(frame).unwrap_or(Request::Invalid(
            ErrorCode::Undecodable.because("the packet does not decode"),
        )))
    }

    fn encode(&self, event: Event, out: &mut Vec<u8>) {
        let Event::Snapshot(players) = event else { return };
        let users =
            players.iter().zip(list_ids(players)).map(|(&(player, at), id)| proto::UserLocation {
                id,
                player_id: Some(player.skin.unwrap_or(player.id().number()) % SKINS),
                x: Some(at.x),
                y: Some(at.z),
            });
        Framing::Envelope.put_message(
            out,
            LOCATION_UPDATE,
            &proto::LocationUpdate { users: users.collect() },
        );
    }

    fn reply(&mut self, reply: Reply, unix_ms: i64, out: &mut Vec<u8>) {
        match reply {
            Reply::Ping => Framing::Envelope.put_message(
                out,
                self.dialect.ping,
                &proto::Ping { timestamp: unix_ms },
            ),
            Reply::Initialized(player) => {
                let (user_id, Vec3 { x, z: y, .. }) = (player.name.clone(), player.pose.position);
                let data = if self.dialect.sequenced {
                    proto::InitResponse { user_id, x: Some(x), y: Some(y) }.encode_to_vec()
                } else {
                    format!(r#"{{"userId":{},"x":{x},"y":{y}}}"#, serde_json::Value::from(user_id))
                        .into()
                };
                self.respond(self.dialect.init, 0, data, unix_ms, out);
            }
            Reply::Refused(_, Refusal { code, message }) => {
                self.refuse(*code, message.to_string(), unix_ms, out)
            }
            Reply::Closing { message, is_refusal: true, .. } => {
                self.refuse(ErrorCode::Invalid, message.to_string(), unix_ms, out)
            }
            _ => {}
        }
    }
}

/// Clients tell players apart by these alone. A device's id is unique, but any other player may
/// have taken a name that is in use, and is then listed with its number after it.
fn list_ids(players: &[(&GameObject, Vec3)]) -> impl Iterator<Item = String> {
    let all = || players.iter().map(|&(player, _)| player);
    let is_device = |player: &GameObject| player.skin.is_some();
    let mut taken = HashSet::new();
    if !all().all(is_device) {
        taken.extend(all().filter(|player| is_device(player)).map(|device| device.name.clone()));
    }
    all().map(move |player| {
        let number = player.id().number();
        let mut id = name_of(player, number as i32);
        while !is_device(player) && !taken.insert(id.clone()) {
            id = format!("{id}#{number}");
        }
        id
    })
}
