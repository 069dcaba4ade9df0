//! The names of keys and channels.
//!
//! A room's keys share a hash tag with one of a fixed number of timer sets and directories, so one
//! script may touch them all, on Redis Cluster too. All of this is part of the stored format.

use crate::RoomId;
use crate::store::Topic;

pub(super) const SHARDS: u32 = 16;

pub(super) struct Keys {
    pub prefix: String,
}

/// FNV-1a, because the standard library's hash may change between releases.
pub(super) fn shard(id: &RoomId) -> u32 {
    let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    (id.as_str().bytes().fold(0x811c_9dc5, mix) >> 8) % SHARDS
}

impl Keys {
    /// A hash of `version`, `listing`, the [states](super::patch::FIELDS), `base`, which is the
    /// number of the last commit to write its state whole, and the `history` and `term` of an
    /// [incarnation](super::incarnation::Incarnation). Also the name of the room's channel.
    pub fn room(&self, id: &RoomId) -> String {
        format!("{}:{{{}}}:room:{id}", self.prefix, shard(id))
    }

    /// A stream whose entry ids are the commits' numbers.
    pub fn log(&self, id: &RoomId) -> String {
        format!("{}:{{{}}}:log:{id}", self.prefix, shard(id))
    }

    /// Room ids, scored by when they are due.
    pub fn timers(&self, shard: u32) -> String {
        format!("{}:{{{shard}}}:timers", self.prefix)
    }

    /// Listings, all with the same score, and so sorted by their bytes.
    pub fn directory(&self, shard: u32) -> String {
        format!("{}:{{{shard}}}:directory", self.prefix)
    }

    /// Every key that a commit or a removal touches, in the order that the scripts expect.
    pub fn all(&self, id: &RoomId) -> Vec<String> {
        let shard = shard(id);
        vec![
            self.room(id),
            self.log(id),
            self.timers(shard),
            self.directory(shard),
        ]
    }

    /// A counter that is written only to be waited for.
    pub fn barrier(&self, shard: u32) -> String {
        format!("{}:{{{shard}}}:barrier", self.prefix)
    }

    /// A topic's shard and channel.
    pub fn channel(&self, topic: &Topic) -> (u32, String) {
        match topic {
            Topic::Room(id) => (shard(id), self.room(id)),
            Topic::Sweepers => (0, format!("{}:{{0}}:sweepers", self.prefix)),
            Topic::Player(id) => {
                let shard = id.to_i64() as u32 % SHARDS;
                (shard, format!("{}:{{{shard}}}:player:{id}", self.prefix))
            }
        }
    }
}
