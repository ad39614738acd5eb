//! The WebSocket subprotocol `json`: each frame of a protobuf protocol as one text message,
//! `{"type": "S_Move", "data": {...}}`.
//!
//! What this codec appends is whole WebSocket frames, so that a broadcast is turned into JSON once
//! for its room, like any other encoding.

use super::catalog::{Catalog, to_json};
use super::{Codec, Frame, Framing, Malformed, Profile, Reply, Request, surrogates};
use crate::world::Event;
use prost::Message;
use prost_reflect::DynamicMessage;
use serde_json::{Value, json};
use std::borrow::Cow;
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Data, OpCode};

pub struct Json {
    inner: Box<dyn Codec>,
    catalog: Catalog,
}

#[derive(serde::Deserialize)]
struct Packet {
    r#type: String,
    data: Option<Value>,
}

impl Json {
    /// `None` for a protocol that has no schema.
    pub fn over(inner: Box<dyn Codec>) -> Option<Json> {
        Some(Json { catalog: inner.catalog()?, inner })
    }

    /// The frame that a client's text stands for, or what is wrong with it.
    pub fn to_frame(&self, text: &str) -> Result<Vec<u8>, String> {
        // The parser's own words would quote the text, which may hold a token.
        let Packet { r#type, data } = serde_json::from_str(&surrogates::replace_lone(text))
            .map_err(|_| r#"a message is not {"type": ..., "data": ...}"#)?;
        let mut frame = Vec::new();
        let Some((id, message)) =
            self.catalog.by_name(&r#type).filter(|_| r#type.starts_with("C_"))
        else {
            Framing::Short.put(&mut frame, u16::MAX, |_| {});
            return Ok(frame);
        };
        let request = DynamicMessage::deserialize(message.clone(), data.unwrap_or(json!({})));
        let request =
            request.ok().filter(|request| request.encoded_len() <= super::frame::MAX_SHORT_BODY);
        Framing::Short.put_message(
            &mut frame,
            id,
            &request.ok_or(format!("the data does not fit {}", message.name()))?,
        );
        Ok(frame)
    }

    fn put_texts(&self, frames: &[u8], out: &mut Vec<u8>) {
        for Frame { id, body } in Framing::Short.frames(frames) {
            // Rules can send an id that the schema lacks.
            let Some(message) = self.catalog.by_id(id) else { continue };
            let text =
                json!({"type": message.name(), "data": to_json(message, body).unwrap_or_default()})
                    .to_string();
            let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
            header.format(text.len() as u64, out).expect("a Vec grows to fit");
            out.extend(text.into_bytes());
        }
    }
}

impl Codec for Json {
    fn encoding(&self) -> Cow<'static, str> {
        self.inner.encoding() + "+json"
    }

    fn fork(&self) -> Box<dyn Codec> {
        Box::new(Json { inner: self.inner.fork(), catalog: self.catalog.clone() })
    }

    fn profile(&self) -> Profile {
        self.inner.profile()
    }

    fn catalog(&self) -> Option<Catalog> {
        Some(self.catalog.clone())
    }

    fn why_ignored(&self, id: u16) -> Option<&str> {
        self.inner.why_ignored(id)
    }

    fn decode(&mut self, frame: Frame) -> Result<Request, Malformed> {
        self.inner.decode(frame)
    }

    fn encode(&self, event: Event, out: &mut Vec<u8>) {
        let mut frames = Vec::new();
        self.inner.encode(event, &mut frames);
        self.put_texts(&frames, out);
    }

    fn reply(&mut self, reply: Reply, unix_ms: i64, out: &mut Vec<u8>) {
        let mut frames = Vec::new();
        self.inner.reply(reply, unix_ms, &mut frames);
        self.put_texts(&frames, out);
    }
}
