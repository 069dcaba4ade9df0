//! What strikes a tournament from outside, beside all that goes wrong on a replica's line.

use super::casino::Casino;
use crate::fleet::Fleet;
use crate::world::World;

/// Waits a little, and then does one harmful thing, or notes a state to go back to.
pub async fn strike(world: &World, fleet: &Fleet<Casino>) {
    world.pause(0..400).await;
    (0..2).for_each(|shard| world.note_state(shard));
    let (shard, database) = (world.roll(0..2) as usize, &world.database);
    match world.roll(0..600) {
        0..20 => fleet.replica().dead.cancel(),
        20..40 => world.shards[shard].drop_subscriptions(),
        40..70 if world.loses_writes => {
            database.count("shards rolled back", 1);
            world.roll_back(shard);
        }
        70..76 if world.loses_writes => {
            database.count("wipes", 1);
            (0..2).for_each(|shard| world.wipe(shard));
        }
        roll @ 76..84 => {
            database.count("database restarts", 1);
            database.end_transactions();
            world.conditions().is_database_down = true;
            // The longer kind is one that the tournament's clock must not count.
            world
                .pause(if roll == 76 { 11_000..12_000 } else { 0..2_000 })
                .await;
            world.conditions().is_database_down = false;
        }
        84 => {
            world.conditions().is_store_down = true;
            world.pause(6_000..11_000).await;
            world.conditions().is_store_down = false;
        }
        _ => {}
    }
}
