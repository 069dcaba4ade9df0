//! The watcher against the recorded streams that every client is held to.

use std::path::Path;

use croupier_api::accounts::v1::{Player, Session};
use prost::Message;
use prost_reflect::{DescriptorPool, DeserializeOptions, DynamicMessage};
use serde_json::Value;

use crate::{Client, Options};

fn decode<T: Message + Default>(pool: &DescriptorPool, name: &str, json: &Value) -> T {
    let descriptor = pool.get_message_by_name(&format!("croupier.tables.v1.{name}"));
    let lenient = DeserializeOptions::new().deny_unknown_fields(false);
    let message = DynamicMessage::deserialize_with_options(descriptor.unwrap(), json, &lenient);
    message.unwrap().transcode_to().unwrap()
}

#[tokio::test]
async fn each_recording_gives_its_states() {
    let pool = DescriptorPool::decode(croupier_api::DESCRIPTORS).unwrap();
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/recordings");
    let mut checks = 0;
    for file in directory.read_dir().unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let lines: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
        let player_id = lines[0]["viewerId"].as_str().unwrap().to_owned();
        let (options, player) = (
            Options::new("127.0.0.1:1").unwrap(),
            Player {
                player_id,
                ..Player::default()
            },
        );
        let id = lines[1]["message"]["tableId"].as_str().unwrap();
        let mut watcher = Client::with_session(options, player, Session::default()).watch_table(id);
        for line in &lines[1..] {
            if let Some(message) = line.get("message") {
                watcher
                    .0
                    .take_in(&decode(&pool, "WatchTablesResponse", message));
            } else {
                let table = line["table"]
                    .is_object()
                    .then(|| decode(&pool, "Table", &line["table"]));
                assert_eq!(watcher.table(id), table.as_ref());
                assert_eq!(watcher.cursor(id), line["cursor"].as_str());
                checks += 1;
            }
        }
    }
    assert!(checks > 20);
}
