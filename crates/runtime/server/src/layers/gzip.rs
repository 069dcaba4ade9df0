//! Decompresses gzip requests, for every service on a listener.
//!
//! A service sees plain messages, so it needs no setting of its own, and the size limit counts
//! what it will decode. Nothing is decompressed until the body is read, after authentication.

use std::io::Read;

use bytes::{Buf, Bytes, BytesMut};
use flate2::bufread::GzDecoder;
use futures::{TryStreamExt, stream};
use http::{HeaderValue, Request, Response};
use http_body_util::{BodyExt, StreamBody};
use hyper::body::Frame;
use tonic::Status;
use tonic::body::Body;

use super::limits::{FRAME_HEADER_BYTES, too_large, unreadable};
use crate::{Reason, error};

/// Each costs a decoder, however small it is. Only reflection sends more than one.
const MAX_MESSAGES: usize = 256;

/// Has the request's body decompressed as it is read. Gives `false` for an encoding other than gzip.
pub fn decompress(request: &mut Request<Body>, limit: usize) -> bool {
    let encoding = request.headers_mut().remove("grpc-encoding");
    match encoding.as_ref().map(HeaderValue::as_bytes) {
        None | Some(b"identity") => {}
        Some(b"gzip") => {
            *request.body_mut() = Messages::decompress(std::mem::take(request.body_mut()), limit);
        }
        Some(_) => return false,
    }
    true
}

pub fn unsupported() -> Response<Body> {
    let message = "a request may be compressed only with gzip";
    let mut response = error::status(Reason::CompressionUnsupported, message).into_http();
    let accepted = HeaderValue::from_static("gzip,identity");
    (response.headers_mut()).insert("grpc-accept-encoding", accepted);
    response
}

/// A request's body, read a message at a time.
struct Messages {
    body: Body,
    limit: usize,
    unread: BytesMut,
    bytes_taken: usize,
    messages_taken: usize,
}

impl Messages {
    fn decompress(body: Body, limit: usize) -> Body {
        let messages = Self {
            body,
            limit,
            unread: BytesMut::new(),
            bytes_taken: 0,
            messages_taken: 0,
        };
        let frames = stream::try_unfold(messages, async |mut messages| {
            let frame = messages.next().await?;
            Ok::<_, Status>(frame.map(|frame| (frame, messages)))
        });
        Body::new(StreamBody::new(frames.map_ok(Frame::data)))
    }

    /// The next message, with a header that says that it is not compressed.
    async fn next(&mut self) -> Result<Option<Bytes>, Status> {
        if !self.fill(FRAME_HEADER_BYTES).await? && self.unread.is_empty() {
            return Ok(None);
        }
        let mut header = self.take(FRAME_HEADER_BYTES).await?;
        let (flag, length) = (header.get_u8(), header.get_u32());
        let message = self.take(length as usize).await?;
        self.messages_taken += 1;
        if self.messages_taken > MAX_MESSAGES {
            return Err(unreadable(format_args!(
                "it has over {MAX_MESSAGES} messages"
            )));
        }
        let mut frame = vec![0; FRAME_HEADER_BYTES];
        match flag {
            0 => frame.extend_from_slice(&message),
            1 => {
                let mut plain = GzDecoder::new(&*message).take(self.limit as u64 + 1);
                let read = plain.read_to_end(&mut frame);
                read.map_err(|cause| unreadable(format_args!("it is not gzip: {cause}")))?;
            }
            _ => return Err(unreadable("a message's compression flag is not 0 or 1")),
        }
        let length = frame.len() - FRAME_HEADER_BYTES;
        if length > self.limit {
            return Err(too_large(self.limit));
        }
        frame[1..FRAME_HEADER_BYTES].copy_from_slice(&(length as u32).to_be_bytes());
        Ok(Some(frame.into()))
    }

    async fn take(&mut self, count: usize) -> Result<BytesMut, Status> {
        self.bytes_taken = self.bytes_taken.saturating_add(count);
        // What does not compress grows a little.
        if self.bytes_taken > self.limit + self.limit / 64 {
            return Err(too_large(self.limit));
        }
        match self.fill(count).await? {
            true => Ok(self.unread.split_to(count)),
            false => Err(unreadable("it ends in the middle of a message")),
        }
    }

    /// Reads until `count` bytes are at hand, and says whether there were that many.
    async fn fill(&mut self, count: usize) -> Result<bool, Status> {
        while self.unread.len() < count {
            let Some(frame) = self.body.frame().await.transpose()? else {
                return Ok(false);
            };
            if let Some(data) = frame.data_ref() {
                self.unread.extend_from_slice(data);
            }
        }
        Ok(true)
    }
}
