//! Reads finished rounds of blackjack and roulette from protobuf's JSON.

use anyhow::{Context, anyhow, bail, ensure};
use croupier_api::house::v1::RoundRecord;
use prost_reflect::{
    DescriptorPool, DeserializeOptions, DynamicMessage, MessageDescriptor, SerializeOptions,
};
use serde_json::{Deserializer, Value};

use crate::terminal::plain;

/// A page of a hundred rounds takes a few megabytes at most.
const MAX_BYTES: usize = 32 << 20;

/// One or more of `RoundRecord`, `GetRoundResponse` and `ListRoundsResponse`, one after another.
pub struct RoundFile {
    descriptor: MessageDescriptor,
    rounds: Vec<RoundRecord>,
}

impl RoundFile {
    /// Whether some JSON is meant as such a file. An empty page of rounds is `{}`.
    pub fn is_meant(json: &str) -> bool {
        let has_key = |key: &str| {
            let mut after = json.split(key).skip(1);
            after.any(|rest| rest.trim_start().starts_with(':'))
        };
        let keys = [r#""roundId""#, r#""round_id""#, r#""round""#, r#""rounds""#];
        let is_empty = json.chars().filter(|c| !c.is_whitespace()).eq("{}".chars());
        is_empty || keys.into_iter().any(has_key)
    }

    /// Fields of a later release are skipped.
    pub fn read(json: &str) -> anyhow::Result<Self> {
        ensure!(
            json.len() <= MAX_BYTES,
            "a file of rounds may have at most {} MiB",
            MAX_BYTES >> 20
        );
        let descriptor = DescriptorPool::decode(croupier_api::DESCRIPTORS)?
            .get_message_by_name("croupier.house.v1.RoundRecord")
            .context("this build does not know rounds")?;
        let lenient = DeserializeOptions::new().deny_unknown_fields(false);
        let mut rounds = Vec::new();
        for message in Deserializer::from_str(json).into_iter::<Value>() {
            for record in records(&message.context("it is not valid JSON")?)? {
                let read =
                    DynamicMessage::deserialize_with_options(descriptor.clone(), record, &lenient);
                let read = read.map_err(|problem| {
                    let (nth, problem) = (rounds.len() + 1, plain(&problem.to_string()));
                    anyhow!("round {nth} is not a RoundRecord: {problem}")
                })?;
                rounds.push(read.transcode_to()?);
            }
        }
        ensure!(!rounds.is_empty(), "it holds no rounds");
        Ok(Self { descriptor, rounds })
    }

    pub fn rounds(&self) -> &[RoundRecord] {
        &self.rounds
    }

    /// `record` as such a file names its fields, with none left out.
    pub fn to_json(&self, record: &RoundRecord) -> anyhow::Result<Value> {
        let mut message = DynamicMessage::new(self.descriptor.clone());
        message.transcode_from(record)?;
        let whole = SerializeOptions::new().skip_default_fields(false);
        Ok(message.serialize_with_options(serde_json::value::Serializer, &whole)?)
    }
}

fn records(message: &Value) -> anyhow::Result<&[Value]> {
    let Value::Object(fields) = message else {
        bail!("it has something other than a JSON object");
    };
    Ok(match (fields.get("rounds"), fields.get("round")) {
        (Some(Value::Array(page)), _) => page,
        (Some(_), _) => bail!("its \"rounds\" is not a list"),
        (None, Some(record)) => std::slice::from_ref(record),
        (None, None) if fields.is_empty() => &[],
        (None, None) => std::slice::from_ref(message),
    })
}
