//! Frames a stream of encoded messages for gRPC, in place of tonic's encoder.
//!
//! Tonic keeps a buffer for each stream, which grows to fit the first snapshot and never shrinks.
//! Here a stream holds no buffer between messages.

use std::sync::Arc;
use std::task::Poll;

use bytes::{BufMut, Bytes};
use croupier_api::Encoded;
use futures::{Stream, StreamExt, stream};
use http::HeaderMap;
use http_body_util::StreamBody;
use hyper::body::Frame;
use parking_lot::Mutex;
use tonic::Status;
use tonic::body::Body;

use crate::GuardedStream;
use crate::connection::Response;
use crate::layers::limits::FRAME_HEADER_BYTES;

/// Messages that are ready together share a chunk, until it is this long.
const SEND_AT_BYTES: usize = 32 << 10;

/// Carries a body past the generated server, as an extension of its response.
#[derive(Clone)]
struct FramedBody(Arc<Mutex<Body>>);

/// A response whose own stream is empty, and which [`install`] gives `messages` as its body.
pub fn respond(messages: GuardedStream<Encoded>) -> tonic::Response<GuardedStream<Encoded>> {
    let body = Body::new(StreamBody::new(frames(messages)));
    let mut response = tonic::Response::new(stream::empty().boxed());
    (response.extensions_mut()).insert(FramedBody(Arc::new(body.into())));
    response
}

/// Completes a response that came from [`respond`], and leaves any other as it is.
pub fn install(response: &mut Response) {
    if let Some(FramedBody(body)) = response.extensions_mut().remove() {
        *response.body_mut() = std::mem::take(&mut body.lock());
    }
}

/// The messages up to the first error, and then the trailers.
fn frames(
    messages: GuardedStream<Encoded>,
) -> impl Stream<Item = Result<Frame<Bytes>, Status>> + Send {
    let (mut messages, mut ending) = (Some(messages), None);
    stream::poll_fn(move |context| {
        let mut chunk = Vec::new();
        while chunk.len() < SEND_AT_BYTES
            && let Some(open) = &mut messages
            && let Poll::Ready(next) = open.poll_next_unpin(context)
        {
            match next.unwrap_or_else(|| Err(Status::ok(""))) {
                Ok(Encoded(message)) => {
                    chunk.reserve(FRAME_HEADER_BYTES + message.len());
                    // The message is not compressed.
                    chunk.put_u8(0);
                    chunk.put_u32(message.len() as u32);
                    chunk.put_slice(&message);
                }
                Err(status) => (messages, ending) = (None, Some(status)),
            }
        }
        if !chunk.is_empty() {
            Poll::Ready(Some(Ok(Frame::data(chunk.into()))))
        } else if messages.is_some() {
            Poll::Pending
        } else {
            Poll::Ready(ending.take().as_ref().map(trailers))
        }
    })
}

pub fn trailers(status: &Status) -> Result<Frame<Bytes>, Status> {
    let mut headers = HeaderMap::new();
    status.add_header(&mut headers)?;
    Ok(Frame::trailers(headers))
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn sent(messages: Vec<Result<&[u8], Status>>) -> Vec<Frame<Bytes>> {
        let encode = |bytes: &[u8]| Encoded(Bytes::copy_from_slice(bytes));
        let messages: Vec<_> = messages.into_iter().map(|it| it.map(encode)).collect();
        let frames = frames(stream::iter(messages).boxed());
        frames.map(Result::unwrap).collect().await
    }

    #[tokio::test]
    async fn messages_before_an_error_are_sent_first_and_none_after_it() {
        let error = Err(Status::unavailable("later"));
        let frames = sent(vec![Ok(b"ab"), Ok(b""), error, Ok(b"c")]).await;
        let [data, end] = &frames[..] else {
            panic!("{frames:?}");
        };
        assert_eq!(data.data_ref().unwrap()[..], *b"\0\0\0\0\x02ab\0\0\0\0\0");
        assert_eq!(end.trailers_ref().unwrap()["grpc-status"], "14");
        assert_eq!(end.trailers_ref().unwrap()["grpc-message"], "later");
    }

    #[tokio::test]
    async fn a_full_chunk_is_sent_at_once_and_the_end_is_ok() {
        let frames = sent(vec![Ok(&[0; SEND_AT_BYTES]), Ok(b"a")]).await;
        let [_, second, end] = &frames[..] else {
            panic!("{frames:?}");
        };
        assert_eq!(second.data_ref().unwrap()[..], *b"\0\0\0\0\x01a");
        assert_eq!(end.trailers_ref().unwrap()["grpc-status"], "0");
    }
}
