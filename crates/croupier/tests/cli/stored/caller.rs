//! Calls with messages as JSON.

use std::sync::LazyLock;

use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage};
use serde_json::{Value, json};
use tonic::transport::Channel;

use crate::rpc::{Rpc, call, every_rpc};

static RPCS: LazyLock<Vec<Rpc>> = LazyLock::new(every_rpc);
static API: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(croupier_api::DESCRIPTORS).expect("descriptors"));

/// A player, or the holder of a key.
pub struct Caller {
    channel: Channel,
    token: String,
}

impl Caller {
    pub fn new(channel: &Channel, token: &Value) -> Self {
        Self {
            channel: channel.clone(),
            token: token.as_str().unwrap_or_default().to_owned(),
        }
    }

    pub async fn log_in(channel: &Channel, name: &str, password: &Value) -> Self {
        let stranger = Self::new(channel, &Value::Null);
        let request = json!({ "name": name, "password": password });
        let reply = stranger.ask("AccountService/LogIn", &request).await;
        Self::new(channel, &reply["session"]["accessToken"])
    }

    /// The answer to an RPC such as `WalletService/GetBalance`, or the first message of a stream.
    pub async fn ask(&self, name: &str, request: &Value) -> Value {
        let rpc = RPCS.iter().find(|rpc| rpc.name == name).expect(name);
        let (service, method) = rpc.path[1..].split_once('/').expect("a path");
        let service = API.get_service_by_name(service).expect("a service");
        let method = service.methods().find(|it| it.name() == method);
        let method = method.expect("a method");
        let request = DynamicMessage::deserialize(method.input(), request).expect("a request");
        let reply = loop {
            match call(&self.channel, rpc, &self.token, request.encode_to_vec()).await {
                // The leaderboard loads after the start.
                Err(status) if status.code() == tonic::Code::Unavailable => {}
                outcome => break outcome.unwrap_or_else(|status| panic!("{name}: {status}")),
            }
        };
        json!(DynamicMessage::decode(method.output(), reply).expect("a reply"))
    }
}
