//! Protobuf's numbers, read and written without a descriptor.

use crate::wire::Malformed;
use bytes::{Buf, BufMut};
use prost::encoding::{WireType, decode_varint, encode_varint};
use prost_reflect::Kind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Float,
    Double,
    Int32,
    Uint32,
    Int64,
    Zigzag,
    Fixed32,
    Fixed64,
}

impl Scalar {
    pub fn of(kind: &Kind) -> Option<Scalar> {
        Some(match kind {
            Kind::Float => Scalar::Float,
            Kind::Double => Scalar::Double,
            Kind::Int32 | Kind::Enum(_) => Scalar::Int32,
            Kind::Uint32 => Scalar::Uint32,
            Kind::Int64 | Kind::Uint64 | Kind::Bool => Scalar::Int64,
            Kind::Sint32 | Kind::Sint64 => Scalar::Zigzag,
            Kind::Fixed32 | Kind::Sfixed32 => Scalar::Fixed32,
            Kind::Fixed64 | Kind::Sfixed64 => Scalar::Fixed64,
            Kind::String | Kind::Bytes | Kind::Message(_) => return None,
        })
    }

    pub fn is_whole(self) -> bool {
        !matches!(self, Scalar::Float | Scalar::Double)
    }

    /// The nearest number that it can hold.
    pub fn round(self, number: f64) -> f64 {
        if self.is_whole() { number.round() } else { number }
    }

    pub fn wire_type(self) -> WireType {
        match self {
            Scalar::Float | Scalar::Fixed32 => WireType::ThirtyTwoBit,
            Scalar::Double | Scalar::Fixed64 => WireType::SixtyFourBit,
            _ => WireType::Varint,
        }
    }

    pub fn put(self, number: f64, out: &mut Vec<u8>) {
        let whole = number as i64;
        match self {
            Scalar::Float => out.put_f32_le(number as f32),
            Scalar::Double => out.put_f64_le(number),
            Scalar::Int32 | Scalar::Int64 => encode_varint(whole as u64, out),
            Scalar::Uint32 => encode_varint((whole as u32).into(), out),
            Scalar::Zigzag => encode_varint((whole << 1 ^ whole >> 63) as u64, out),
            Scalar::Fixed32 => out.put_i32_le(whole as i32),
            Scalar::Fixed64 => out.put_i64_le(whole),
        }
    }

    pub fn get(self, bytes: &mut &[u8]) -> Result<f64, Malformed> {
        Ok(match self {
            Scalar::Float => bytes.try_get_f32_le()?.into(),
            Scalar::Double => bytes.try_get_f64_le()?,
            _ => self.get_whole(bytes)? as f64,
        })
    }

    /// Exact in all 64 bits, which an `f64` is not.
    pub fn get_whole(self, bytes: &mut &[u8]) -> Result<i64, Malformed> {
        Ok(match self {
            Scalar::Int32 => (decode_varint(bytes)? as i32).into(),
            Scalar::Uint32 => (decode_varint(bytes)? as u32).into(),
            Scalar::Int64 => decode_varint(bytes)? as i64,
            Scalar::Zigzag => decode_varint(bytes).map(|n| (n >> 1) as i64 ^ -(n as i64 & 1))?,
            Scalar::Fixed32 => bytes.try_get_i32_le()?.into(),
            Scalar::Fixed64 => bytes.try_get_i64_le()?,
            Scalar::Float | Scalar::Double => self.get(bytes)? as i64,
        })
    }
}
