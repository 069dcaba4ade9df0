//! How a pool is shared, by the size of the field. Whole numbers only, so every machine agrees.

use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use crate::prizes::portion;
use crate::structure::within;
use crate::{Band, MAX_ENTRIES, Prizes, StructureError};

const WHOLE: i64 = 10_000;
const MAX_TIERS: i64 = 100;
const MAX_SHARES: i64 = 1_000;

/// The standard shares in fields of up to so many entries.
const SMALL_FIELDS: [(u32, &[u16]); 4] = [
    (4, &[10_000]),
    (6, &[6_500, 3_500]),
    (17, &[5_000, 3_000, 2_000]),
    (38, &[4_000, 3_000, 2_000, 1_000]),
];
const PAID_PERCENT: u32 = 13;

/// A payout table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Payouts {
    /// The usual shares for a few tables. From 39 entries, 13% of the field is paid.
    #[default]
    Standard,
    /// The operator's own, from the smallest field to the largest.
    Tiers(Vec<Tier>),
}

/// The shares for fields from one size up to the next tier's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tier {
    /// The smallest such field.
    pub from_entries: u32,
    /// Each place's share in basis points, first place first. They add up to 10,000.
    pub shares: Vec<u16>,
}

impl Payouts {
    pub(crate) fn check(&self, min_entries: u32) -> Result<(), StructureError> {
        let Self::Tiers(tiers) = self else {
            return Ok(());
        };
        let count = tiers.len() as i64;
        within("the number of payout tiers", count, 1..=MAX_TIERS)?;
        let mut fields = 2..=i64::from(min_entries);
        for (tier, number) in tiers.iter().zip(1..) {
            let name = |setting: &str| format!("{setting} of payout tier {number}");
            let (from, places) = (i64::from(tier.from_entries), tier.shares.len() as i64);
            within(&name("from_entries"), from, fields)?;
            fields = from + 1..=MAX_ENTRIES.into();
            let most = from.min(MAX_SHARES);
            within(&name("the number of shares"), places, 1..=most)?;
            let mut above = WHOLE;
            for (&share, place) in tier.shares.iter().zip(1..) {
                within(&name(&format!("share {place}")), share, 1..=above)?;
                above = share.into();
            }
            let sum = tier.shares.iter().copied().map(i64::from).sum();
            if sum != WHOLE {
                return Err(StructureError::SharesNotWhole { tier: number, sum });
            }
        }
        Ok(())
    }

    pub(crate) fn prizes(&self, entries: u32, pool: Chips) -> Prizes {
        let shares = match self {
            Self::Standard => (SMALL_FIELDS.iter())
                .find(|(most, _)| entries <= *most)
                .map(|(_, shares)| *shares),
            Self::Tiers(tiers) => (tiers.iter())
                .rfind(|tier| tier.from_entries <= entries)
                .map(|tier| &tier.shares[..]),
        };
        let bands = shares.map_or_else(|| by_curve(entries, pool), |it| by_shares(it, pool));
        Prizes::new(pool, bands)
    }
}

fn by_shares(shares: &[u16], pool: Chips) -> Vec<Band> {
    let band = |(&share, place): (&u16, u32)| Band {
        first: place,
        last: place,
        prize: portion(pool, share.into(), WHOLE),
    };
    shares.iter().zip(1..).map(band).collect()
}

/// Everyone who is paid gets 1.8 times an even share of the pool. Place `p` gets of the rest in
/// proportion to `1 / ((p + 3) * (p + 4))`, which is close to what the large online rooms pay.
fn by_curve(entries: u32, pool: Chips) -> Vec<Band> {
    // A tiny pool pays fewer places, so that each of them gets a chip.
    let affordable = (pool.0 / 4).clamp(1, entries.into()) as u32;
    let paid = (entries * PAID_PERCENT / 100).min(affordable);
    let least = portion(pool, 18, i64::from(entries) * 10).max(pool.min(Chips(1)));
    let rest = pool - least * paid.into();

    let (mut bands, mut first) = (Vec::new(), 1);
    while first <= paid {
        // Below the final table, places are paid alike in bands that grow by a quarter.
        let last = paid.min(if first <= 9 { first } else { first + first / 4 });
        // The weights telescope: their mean in the band is 1 / ((first + 3) * (last + 4)), and
        // their sum over all places is paid / (4 * (paid + 4)).
        let [from, to, all] = [first, last, paid].map(i64::from);
        let prize = least + portion(rest, 4 * (all + 4), (from + 3) * (to + 4) * all);
        bands.push(Band { first, last, prize });
        first = last + 1;
    }
    bands
}
