//! Checks a round's cards or its number against what this client saw live. It holds no game rules,
//! so it does not judge payouts: `croupier verify` does.

use croupier_api::blackjack::v1::{self as blackjack, Action};
use croupier_api::cards::{self, v1::Card};
use croupier_api::fair::v1::{RoundProof, SeatEntropy};
use croupier_api::house::v1::table::Round;
use croupier_api::house::v1::{RoundRecord, Table, round_record};
use croupier_api::roulette::v1 as roulette;
use croupier_api::tables::v1::Settings;
use croupier_api::tables::v1::Wheel;
use croupier_fair::{Contribution, RoundSeed};

const MAX_DECKS: usize = 8;
const DOUBLE_ZERO: u32 = 37;

/// Why a round cannot be called verified.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UnverifiedRound {
    /// There is no round, or it has not ended.
    #[error("the round has no proof")]
    NoProof,
    /// Nothing about it was random.
    #[error("the sandbox arranged this round, so it has no proof")]
    Scripted,
    /// A field has the wrong size or range.
    #[error("the proof or the table's rules are malformed")]
    Malformed,
    /// It is of another seed.
    #[error("the seed is not the one that was committed to before the bets")]
    Commitment,
    /// The round was not driven by the client's entropy.
    #[error("your entropy is not in the round")]
    Entropy,
    /// The seeds give other cards, or another number.
    #[error("the seeds give another result than the one that was shown")]
    Result,
}

/// What a round's draws follow from; `None` if the proof is malformed.
pub fn round_seed(proof: &RoundProof) -> Option<RoundSeed> {
    let given = |given: &SeatEntropy| {
        Some(Contribution {
            seat: given.seat.try_into().ok()?,
            bytes: given.value.clone(),
        })
    };
    let entropy: Vec<_> = proof.entropy.iter().map(given).collect::<Option<_>>()?;
    let secret = proof.seed[..].try_into().ok()?;
    Some(RoundSeed::new(secret, entropy.try_into().ok()?))
}

/// Checks that every card, or the number, of the round that has just ended at `table` was fixed by
/// the `commitment` seen before betting together with the client's own `entropy`.
pub fn verify_round(
    table: &Table,
    commitment: &[u8],
    entropy: &[u8],
) -> Result<(), UnverifiedRound> {
    let (settings, seen) = (table.settings.as_ref(), Witness(commitment, entropy));
    match table.round.as_ref().ok_or(UnverifiedRound::NoProof)? {
        Round::Blackjack(round) => seen.check_blackjack(round, settings),
        Round::Roulette(round) => seen.check_roulette(round, settings),
    }
}

/// As [`verify_round`], for a round from `GetRound` or `ListRounds`.
pub fn verify_record(
    record: &RoundRecord,
    commitment: &[u8],
    entropy: &[u8],
) -> Result<(), UnverifiedRound> {
    let (settings, seen) = (record.settings.as_ref(), Witness(commitment, entropy));
    match record.round.as_ref().ok_or(UnverifiedRound::NoProof)? {
        round_record::Round::Blackjack(round) => seen.check_blackjack(round, settings),
        round_record::Round::Roulette(round) => seen.check_roulette(round, settings),
    }
}

/// The commitment that a player saw, and the entropy that they then sent.
struct Witness<'a>(&'a [u8], &'a [u8]);

impl Witness<'_> {
    fn seed(
        &self,
        is_scripted: bool,
        stated_commitment: &[u8],
        proof: Option<&RoundProof>,
    ) -> Result<RoundSeed, UnverifiedRound> {
        let Self(commitment, entropy) = *self;
        if is_scripted {
            return Err(UnverifiedRound::Scripted);
        }
        let proof = proof.ok_or(UnverifiedRound::NoProof)?;
        let seed = round_seed(proof).ok_or(UnverifiedRound::Malformed)?;
        if seed.commitment().0 != commitment || stated_commitment != commitment {
            return Err(UnverifiedRound::Commitment);
        }
        let is_used = proof.entropy.iter().any(|given| given.value == entropy);
        is_used.then_some(seed).ok_or(UnverifiedRound::Entropy)
    }

    fn check_blackjack(
        &self,
        round: &blackjack::Round,
        settings: Option<&Settings>,
    ) -> Result<(), UnverifiedRound> {
        let seed = self.seed(round.scripted, &round.commitment, round.proof.as_ref())?;
        let decks = settings.and_then(|it| usize::try_from(it.blackjack.as_ref()?.decks).ok());
        let decks = decks.filter(|decks| (1..=MAX_DECKS).contains(decks));
        let full_shoe = cards::encode(croupier_cards::Card::ALL)
            .repeat(decks.ok_or(UnverifiedRound::Malformed)?);
        let follows = seed.draw(|below| {
            let mut shoe = Vec::new();
            is_dealt_by(round, || {
                if shoe.is_empty() {
                    shoe.clone_from(&full_shoe);
                }
                shoe.swap_remove(below(shoe.len() as u32) as usize)
            })
        });
        follows.then_some(()).ok_or(UnverifiedRound::Result)
    }

    fn check_roulette(
        &self,
        round: &roulette::Round,
        settings: Option<&Settings>,
    ) -> Result<(), UnverifiedRound> {
        let seed = self.seed(round.scripted, &round.commitment, round.proof.as_ref())?;
        let pockets = match settings.and_then(|it| Some(it.roulette.as_ref()?.wheel())) {
            Some(Wheel::SingleZero | Wheel::LaPartage) => 37,
            Some(Wheel::DoubleZero) => 38,
            Some(Wheel::Unspecified) | None => return Err(UnverifiedRound::Malformed),
        };
        let number = seed.draw(|below| below(pockets));
        let label = match number {
            DOUBLE_ZERO => "00".to_owned(),
            _ => number.to_string(),
        };
        (round.result.as_ref())
            .filter(|shown| shown.number == number.cast_signed() && shown.label == label)
            .map(drop)
            .ok_or(UnverifiedRound::Result)
    }
}

/// Whether `draw` and the round's decisions give exactly the hands that it shows.
fn is_dealt_by(round: &blackjack::Round, mut draw: impl FnMut() -> Card) -> bool {
    let mut seats: Vec<_> = round.players.iter().map(|_| vec![vec![draw()]]).collect();
    let mut dealer = vec![draw()];
    seats.iter_mut().for_each(|hands| hands[0].push(draw()));
    dealer.push(draw());

    let is_move = |action| !matches!(action, Action::Insure | Action::DeclineInsurance);
    let moves = round.decisions.iter().filter(|it| is_move(it.action()));
    let mut moves = moves.peekable();
    for (player, hands) in round.players.iter().zip(&mut seats) {
        let mut index = 0;
        while index < hands.len() {
            if hands[index].len() == 1 {
                hands[index].push(draw());
            }
            let place = (player.seat, index as i32);
            while let Some(decision) = moves.next_if(|it| (it.seat, it.hand) == place) {
                if decision.action() == Action::Split {
                    let second = hands[index].split_off(1);
                    hands.insert(index + 1, second);
                }
                if !matches!(decision.action(), Action::Stand | Action::Surrender) {
                    hands[index].push(draw());
                }
            }
            index += 1;
        }
    }
    let shown = round.dealer.as_ref().map_or(&[][..], |hand| &hand.cards);
    dealer.resize_with(shown.len().max(dealer.len()), draw);

    let mut players = round.players.iter().zip(&seats);
    moves.next().is_none()
        && round.players.is_sorted_by(|a, b| a.seat < b.seat)
        && dealer == shown
        && players.all(|(player, hands)| player.hands.iter().map(|it| &it.cards).eq(hands))
}
