//! Writes the tables of `src/seven.rs`, so that a process has nothing to compute at start-up.
//!
//! Each rank gets a random key, and a hand's key is the sum over its cards. Seven cards have 49,205
//! possible sets of ranks, which are placed in 65,536 slots by hash and displace: the top of a key's
//! low half picks a bucket, and the bucket's displacement is XORed into its top 16 bits.

#[allow(dead_code)]
#[path = "src/rules.rs"]
mod rules;

use std::cmp::Reverse;
use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{array, env, fs};

/// Few enough that the displacements stay in the first-level cache.
const BUCKET_BITS: u32 = 12;
const BUCKET_SHIFT: u32 = u32::BITS - BUCKET_BITS;
const SLOTS: usize = 1 << 16;
/// The bits of a key that the hash reads. Those below are left for counting suits.
const HASHED: u64 = 0xffff << 48 | (u32::MAX << BUCKET_SHIFT) as u64;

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
        let bucket = &mut buckets[(key as u32 >> BUCKET_SHIFT) as usize];
        let top = (key >> 48) as u16;
        if bucket.iter().any(|&(other, _)| other == top) {
            return None;
        }
        bucket.push((top, *strength));
    }
    let mut fullest_first: Vec<_> = buckets.iter().enumerate().collect();
    fullest_first.sort_by_key(|(_, bucket)| Reverse(bucket.len()));

    let mut displacements = vec![0; buckets.len()];
    let mut slots = vec![0; SLOTS];
    for (index, bucket) in fullest_first {
        let free = |slot: u16| slots[usize::from(slot)] == 0;
        let by = (0..=u16::MAX).find(|by| bucket.iter().all(|(top, _)| free(top ^ by)))?;
        displacements[index] = by;
        for (top, strength) in bucket {
            slots[usize::from(top ^ by)] = *strength;
        }
    }
    Some((displacements, slots))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/rules.rs");
    let mut hands = Vec::new();
    rank_counts(&mut [0; 13], 0, 7, &mut hands);

    // Most attempts fail early, on two sums that are alike in all the hashed bits.
    let (keys, (displacements, slots)) = (0..10_000_u32)
        .find_map(|attempt| {
            let keys = array::from_fn(|rank| {
                let mut hasher = DefaultHasher::new();
                (attempt, rank as u32).hash(&mut hasher);
                hasher.finish() & HASHED
            });
            Some((keys, place(&keys, &hands)?))
        })
        .ok_or("found no perfect hash")?;
    // A flush has no kickers, so the low half of its strength is zero.
    let flushes: Vec<u32> = (0..=rules::ALL_RANKS)
        .map(|ranks| rules::of_flush(ranks) >> 16)
        .collect();

    let source = format!(
        "const BUCKET_SHIFT: u32 = {BUCKET_SHIFT};
         const RANK_KEYS: [u64; 13] = {keys:?};
         static DISPLACEMENTS: [u16; 1 << {BUCKET_BITS}] = {displacements:?};
         static UNSUITED: [u32; {SLOTS}] = {slots:?};
         static FLUSHES: [u16; 1 << 13] = {flushes:?};"
    );
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    Ok(fs::write(out_dir.join("tables.rs"), source)?)
}
