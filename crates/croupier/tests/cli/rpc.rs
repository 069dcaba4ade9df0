//! Calls any RPC in the descriptor set, by name.

use std::time::Duration;

use bytes::{Buf, BufMut, Bytes};
use prost::Message;
use prost_types::{DescriptorProto, FileDescriptorSet};
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};
use tonic::transport::{Channel, Endpoint};
use tonic::{Request, Status};

pub struct Rpc {
    pub path: String,
    pub service: String,
    pub name: String,
    pub request: DescriptorProto,
}

pub fn every_rpc() -> Vec<Rpc> {
    let mut rpcs = Vec::new();
    for file in FileDescriptorSet::decode(croupier_api::DESCRIPTORS)
        .expect("descriptors")
        .file
    {
        for service in &file.service {
            rpcs.extend(service.method.iter().map(|method| {
                let name = format!("{}/{}", service.name(), method.name());
                let is_request = |message: &&DescriptorProto| {
                    method.input_type() == format!(".{}.{}", file.package(), message.name())
                };
                Rpc {
                    path: format!("/{}.{name}", file.package()),
                    service: service.name().to_owned(),
                    name,
                    request: file
                        .message_type
                        .iter()
                        .find(is_request)
                        .expect("a request beside its service")
                        .clone(),
                }
            }));
        }
    }
    rpcs
}

/// Passes messages as they are on the wire.
struct Raw;

impl Codec for Raw {
    type Encode = Vec<u8>;
    type Decode = Bytes;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for Raw {
    type Item = Vec<u8>;
    type Error = Status;

    fn encode(&mut self, message: Vec<u8>, out: &mut EncodeBuf<'_>) -> Result<(), Status> {
        out.put_slice(&message);
        Ok(())
    }
}

impl Decoder for Raw {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, message: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(message.copy_to_bytes(message.remaining())))
    }
}

pub fn connect(url: String) -> Channel {
    Endpoint::from_shared(url).expect("a URL").connect_lazy()
}

/// The first message of the answer, if one comes soon.
pub async fn call(
    channel: &Channel,
    rpc: &Rpc,
    token: &str,
    message: Vec<u8>,
) -> Result<Bytes, Status> {
    let mut request = Request::new(message);
    if !token.is_empty() {
        request.metadata_mut().insert(
            "authorization",
            format!("Bearer {token}").parse().expect("a header"),
        );
    }
    let mut client = tonic::client::Grpc::new(channel.clone());
    client.ready().await.expect("a connection");
    let mut stream = client
        .server_streaming(request, rpc.path.parse().expect("a path"), Raw)
        .await?
        .into_inner();
    let first = tokio::time::timeout(Duration::from_secs(2), stream.message()).await;
    Ok(first.unwrap_or(Ok(None))?.unwrap_or_default())
}
