//! Cutting a byte stream into frames, without copying those that arrive whole.
//!
//! A frame starts with a `u16` size, which counts the header, and a `u16` packet id. Both are
//! little-endian.

use std::ops::ControlFlow;

const HEADER: usize = 4;

/// The longest body that the header can describe.
pub const MAX_BODY: usize = u16::MAX as usize - HEADER;

#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub id: u16,
    pub body: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum FrameError {
    #[error("a frame gives its size as {size}, less than its own {header}-byte header")]
    TooSmall { size: usize, header: usize },
    #[error("a frame gives its size as {size}, over the limit of {limit}")]
    TooLarge { size: usize, limit: usize },
}

/// Appends a frame whose body is whatever `body` appends.
pub fn put(out: &mut Vec<u8>, id: u16, body: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.extend([0, 0]);
    out.extend(id.to_le_bytes());
    body(out);
    let size = u16::try_from(out.len() - start).expect("adapters split what exceeds a frame");
    out[start..start + 2].copy_from_slice(&size.to_le_bytes());
}

/// One stream's state between reads: the start of a frame whose end has not come.
#[derive(Default)]
pub struct Deframer {
    partial: Vec<u8>,
}

impl Deframer {
    pub fn is_mid_frame(&self) -> bool {
        !self.partial.is_empty()
    }

    /// Hands on each frame that `bytes` completes. The stream ends at an error or a break.
    #[inline]
    pub fn feed<B>(
        &mut self,
        mut bytes: &[u8],
        limit: usize,
        mut on_frame: impl FnMut(Frame) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, FrameError> {
        while self.is_mid_frame() {
            let missing = size_of_frame(&self.partial, limit)? - self.partial.len();
            if missing == 0 {
                // Taken, not cleared: an idle session should hold no buffer.
                if let end @ ControlFlow::Break(_) =
                    on_frame(open(&std::mem::take(&mut self.partial)))
                {
                    return Ok(end);
                }
            } else if bytes.is_empty() {
                return Ok(ControlFlow::Continue(()));
            } else {
                let (now, later) = bytes.split_at(missing.min(bytes.len()));
                self.partial.extend_from_slice(now);
                bytes = later;
            }
        }
        while let Some((frame, rest)) = bytes.split_at_checked(size_of_frame(bytes, limit)?) {
            if let end @ ControlFlow::Break(_) = on_frame(open(frame)) {
                return Ok(end);
            }
            bytes = rest;
        }
        self.partial.extend_from_slice(bytes);
        Ok(ControlFlow::Continue(()))
    }
}

/// The size of the frame that `bytes` start; until that is known, of its header.
#[inline]
fn size_of_frame(bytes: &[u8], limit: usize) -> Result<usize, FrameError> {
    let Some(&[low, high, _, _]) = bytes.first_chunk() else { return Ok(HEADER) };
    match usize::from(u16::from_le_bytes([low, high])) {
        size if size < HEADER => Err(FrameError::TooSmall { size, header: HEADER }),
        size if size > limit => Err(FrameError::TooLarge { size, limit }),
        size => Ok(size),
    }
}

#[inline]
fn open(frame: &[u8]) -> Frame<'_> {
    Frame { id: u16::from_le_bytes([frame[2], frame[3]]), body: &frame[HEADER..] }
}
