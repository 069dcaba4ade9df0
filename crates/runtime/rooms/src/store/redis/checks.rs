//! What Croupier relies on in a server, checked at start.

use redis::{ErrorKind, InfoDict, RedisError, RedisResult, cmd};

use super::dial::Address;
use super::failure::{is_temporary, unusable};
use super::incarnation::has_random_run_id;
use super::keys::{Keys, shard};
use super::link::Link;
use crate::RoomId;

pub(super) fn too_old(found: &str) -> RedisError {
    let needed = "Croupier needs Redis 7.0 or later, or Valkey";
    let found = format!("this server is {found}");
    (ErrorKind::InvalidClientConfig, needed, found).into()
}

/// Refuses a server without sharded pub/sub.
pub(super) fn version(info: &InfoDict) -> RedisResult<()> {
    let version: String = info.get("redis_version").unwrap_or_default();
    match version.split('.').next().map(str::parse::<u32>) {
        Some(Ok(..7)) => Err(too_old(&format!("Redis {version}"))),
        _ => Ok(()),
    }
}

/// The commands that serving rooms takes, with the keys of a room that stands for all.
fn commands(keys: &Keys) -> Vec<String> {
    let id = RoomId::from_bits(0);
    let (room, log) = (keys.room(&id), keys.log(&id));
    let (timers, directory) = (keys.timers(shard(&id)), keys.directory(shard(&id)));
    vec![
        "SCRIPT LOAD script".to_owned(),
        format!("EVALSHA hash 4 {room} {log} {timers} {directory}"),
        format!("HGET {room} field"),
        format!("HMGET {room} field"),
        format!("HSET {room} field value"),
        format!("DEL {room}"),
        format!("XADD {log} * field value"),
        format!("XRANGE {log} - +"),
        format!("ZADD {timers} 0 member"),
        format!("ZREM {timers} member"),
        format!("ZRANGE {directory} 0 0"),
        format!("SPUBLISH {room} message"),
        format!("SSUBSCRIBE {room}"),
    ]
}

/// Refuses a user who could not serve rooms, and names all that they lack.
pub(super) async fn rights(link: &Link, keys: &Keys) -> RedisResult<()> {
    let mut connection = link.commands();
    let check = async {
        let mut load = cmd("SCRIPT");
        load.arg("LOAD").arg(include_str!("rights.lua"));
        let hash: String = load.query_async(&mut connection).await?;
        let mut run = cmd("EVALSHA");
        run.arg(hash).arg(0).arg(commands(keys));
        run.query_async::<Vec<String>>(&mut connection).await
    };
    let refused = match check.await {
        Err(error) if error.code() == Some("NOPERM") => "scripts".to_owned(),
        Err(error) => return Err(error),
        Ok(refused) if refused.is_empty() => return Ok(()),
        Ok(refused) => {
            let names = refused.iter().filter_map(|each| each.split(' ').next());
            names.collect::<Vec<_>>().join(", ")
        }
    };
    let prefix = &keys.prefix;
    let detail = format!(
        "it may not run {refused}; it needs these commands, the keys `~{prefix}:*` \
         and the channels `&{prefix}:*`"
    );
    let lacking = "the Redis user lacks rights";
    Err((ErrorKind::InvalidClientConfig, lacking, detail).into())
}

/// Refuses a server that cannot say when a write is on its disk.
pub(super) async fn wait_for_disk(link: &Link) -> RedisResult<()> {
    let mut probe = cmd("WAITAOF");
    match probe.arg(&[1, 0, 1]).exec_async(&mut link.commands()).await {
        Err(error) if !is_temporary(&error) => Err(unusable(
            "--redis-wait-disk needs Redis 7.2 or Valkey, with `appendonly yes`",
        )),
        answer => answer,
    }
}

/// What works, but can cost players their hands or the operator dearly, in words.
pub(super) async fn risks((host, port): &Address, link: &Link) -> RedisResult<Vec<String>> {
    let info = link.info().await?;
    let policy: String = info.get("maxmemory_policy").unwrap_or_default();
    let evicts = format!("may evict tables ({policy}); set `maxmemory-policy noeviction`");
    let risks = [
        (policy.starts_with("allkeys"), evicts.as_str()),
        (
            info.get("aof_enabled") == Some(false),
            "loses recent play if it restarts; set `appendonly yes`",
        ),
        (
            !has_random_run_id(&info),
            "has a constant `run_id`, so writes that it loses in a restart go unnoticed, and cards \
             that players have seen can be dealt again; use a server that reports its own",
        ),
        (
            !info.contains_key(&"server_time_usec"),
            "does not report `server_time_usec`, so deadlines depend on each replica's own clock",
        ),
        (
            !link.tracks_changes(),
            "refuses CLIENT TRACKING, so each refresh of the lobby reads all of it",
        ),
    ];
    let found = risks.iter().filter(|(applies, _)| *applies);
    let words = found.map(|(_, risk)| format!("Redis at {host}:{port} {risk}"));
    Ok(words.collect())
}
