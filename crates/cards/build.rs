//! Writes the tables of `src/seven.rs`, so that a process has nothing to compute at start-up.
//!
//! Each rank gets a random key, and a hand's key is the sum over its cards. Seven cards have 49,205
//! possible sets of ranks, which are placed in 65,536 slots by hash and displace: a key's top bits
//! pick a bucket, and the bucket's displacement is XORed into its low bits.

#[allow(dead_code)]
#[path = "src/rules.rs"]
mod rules;

use std::cmp::Reverse;
use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{array, env, fs};

const BUCKET_BITS: u32 = 13;
const BUCKET_SHIFT: u32 = u64::BITS - BUCKET_BITS;
const SLOTS: usize = 1 << 16;
/// The bits of a key that the hash reads. Those between are left for counting suits.
const HASHED: u64 = u64::MAX << BUCKET_SHIFT | 0xffff;

/// How many cards of each rank a hand holds.
type Counts = [u8; 13];

fn rank_counts(counts: &mut Counts, rank: usize, left: u8, found: &mut Vec<(Counts, u32)>) {
    if rank < counts.len() {
        for count in 0..=left.min(4) {
            counts[rank] = count;
            rank_counts(counts, rank + 1, left - count, found);
        }
    } else if left == 0 {
        let held = |times| (0..13).fold(0, |mask, i| mask | u16::from(counts[i] >= times) << i);
        found.push((*counts, rules::of_ranks([1, 2, 3, 4].map(held))));
    }
}

/// The displacements and the slots, unless these keys collide.
fn place(keys: &[u64; 13], hands: &[(Counts, u32)]) -> Option<(Vec<u16>, Vec<u32>)> {
    let mut buckets = vec![Vec::new(); 1 << BUCKET_BITS];
    for (counts, strength) in hands {
        let key = (0..13).fold(0_u64, |sum, rank| {
            sum.wrapping_add(keys[rank].wrapping_mul(counts[rank].into()))
        });
        let bucket = &mut buckets[(key >> BUCKET_SHIFT) as usize];
        if bucket.iter().any(|&(low, _)| low == key as u16) {
            return None;
        }
        bucket.push((key as u16, *strength));
    }
    let mut fullest_first: Vec<_> = buckets.iter().enumerate().collect();
    fullest_first.sort_by_key(|(_, bucket)| Reverse(bucket.len()));

    let mut displacements = vec![0; buckets.len()];
    let mut slots = vec![0; SLOTS];
    for (index, bucket) in fullest_first {
        let free = |slot: u16| slots[usize::from(slot)] == 0;
        let by = (0..=u16::MAX).find(|by| bucket.iter().all(|(low, _)| free(low ^ by)))?;
        displacements[index] = by;
        for (low, strength) in bucket {
            slots[usize::from(low ^ by)] = *strength;
        }
    }
    Some((displacements, slots))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/rules.rs");
    let mut hands = Vec::new();
    rank_counts(&mut [0; 13], 0, 7, &mut hands);

    // About one attempt in three succeeds.
    let (keys, (displacements, slots)) = (0..1000_u32)
        .find_map(|attempt| {
            let keys = array::from_fn(|rank| {
                let mut hasher = DefaultHasher::new();
                (attempt, rank as u32).hash(&mut hasher);
                hasher.finish() & HASHED
            });
            Some((keys, place(&keys, &hands)?))
        })
        .ok_or("found no perfect hash")?;
    let flushes: Vec<u32> = (0..=rules::ALL_RANKS).map(rules::of_flush).collect();

    let source = format!(
        "const BUCKET_SHIFT: u32 = {BUCKET_SHIFT};
         const RANK_KEYS: [u64; 13] = {keys:?};
         static DISPLACEMENTS: [u16; 1 << {BUCKET_BITS}] = {displacements:?};
         static UNSUITED: [u32; {SLOTS}] = {slots:?};
         static FLUSHES: [u32; 1 << 13] = {flushes:?};"
    );
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    Ok(fs::write(out_dir.join("tables.rs"), source)?)
}
