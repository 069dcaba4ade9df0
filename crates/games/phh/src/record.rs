//! One hand, read and ready to replay.

use croupier_fair::Proof;
use croupier_game::Chips;
use croupier_holdem::hand::{Blind, BlindKind, Entrant, MAX_PLAYERS, Setup, SetupError, Structure};

use crate::action::{Step, Words};
use crate::amount::Unit;
use crate::error::excerpt;
use crate::fields::{Fields, amount, flag, list, text};
use crate::{Amount, Error, proof, rake};

/// PHH has no code for pot-limit hold'em. Such a hand is also a legal no-limit one, so it is
/// written as that, with this field set.
pub(crate) const POT_LIMIT_FIELD: &str = "_pot_limit";

/// A hand history whose fields and notation have been read. Its play is not yet checked.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) setup: Setup,
    pub(crate) unit: Unit,
    players: Vec<String>,
    pub(crate) steps: Vec<Step>,
    /// Each step as it was written.
    pub(crate) actions: Vec<String>,
    pub(crate) starting_stacks: Vec<Amount>,
    pub(crate) finishing_stacks: Option<Vec<Amount>>,
    /// What the file says that the house took.
    pub(crate) rake_taken: Option<Amount>,
    /// A broken proof does not keep a hand from being replayed.
    pub(crate) proof: Result<Proof, Error>,
}

impl Record {
    /// The `finishing_stacks` that the file gives, which play no part in a replay.
    pub fn recorded_stacks(&self) -> Option<&[Amount]> {
        self.finishing_stacks.as_deref()
    }

    /// The stakes and the stacks. With decimal amounts, its chips count the hand's smallest unit.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The players' names, by position. Empty unless the file names them all.
    pub fn players(&self) -> &[String] {
        &self.players
    }

    pub(crate) fn from_fields(fields: Fields) -> Result<Self, Error> {
        let variant = fields.required("variant", text)?.to_ascii_uppercase();
        let size_fields = match variant.as_str() {
            "NT" => ["min_bet"; 2],
            "FT" => ["small_bet", "big_bet"],
            _ => {
                let code = excerpt(&variant);
                return Err(Error::UnsupportedVariant { code });
            }
        };
        let stacks = fields.required("starting_stacks", list(amount))?;
        let players = stacks.len();
        if !(2..=MAX_PLAYERS).contains(&players) {
            return Err(SetupError::Players(players).into());
        }
        let per_player = |field| match fields.optional(field, list(amount))? {
            Some(amounts) if amounts.len() != players => Err(Error::field(
                field,
                format!("it has {} amounts for {players} players", amounts.len()),
            )),
            amounts => Ok(amounts),
        };
        let required = |field| per_player(field)?.ok_or(Error::MissingField(field));
        let (antes, blinds) = (required("antes")?, required("blinds_or_straddles")?);
        let [small, big] = size_fields.map(|field| fields.required(field, amount));
        let sizes = [small?, big?];
        let actions = fields.required("actions", list(text))?;
        let words: Vec<_> = actions.iter().map(|action| Words::new(action)).collect();

        let stakes = [
            &stacks[..],
            &antes,
            &blinds,
            &sizes,
            rake::cap(fields)?.as_slice(),
        ]
        .concat();
        let unit =
            Unit::fitting((stakes.into_iter()).chain(words.iter().filter_map(Words::amount)));
        let count = |field, amount| unit.count(amount).map_err(|e| Error::field(field, e));
        let small_bet = count(size_fields[0], sizes[0])?;
        let big_bet = count(size_fields[1], sizes[1])?;
        let structure = if variant == "FT" {
            Structure::FixedLimit { small_bet, big_bet }
        } else if fields.optional(POT_LIMIT_FIELD, flag)? == Some(true) {
            Structure::PotLimit { min_bet: small_bet }
        } else {
            Structure::NoLimit { min_bet: small_bet }
        };

        let antes = antes.into_iter().map(|ante| count("antes", ante));
        let blinds = (blinds.into_iter()).map(|blind| count("blinds_or_straddles", blind));
        let antes = swap_heads_up(antes.collect::<Result<_, _>>()?);
        let blinds = swap_heads_up(name_blinds(&blinds.collect::<Result<Vec<_>, _>>()?));
        let mut entrants = Vec::with_capacity(players);
        for ((&stack, ante), blind) in stacks.iter().zip(antes).zip(blinds) {
            let stack = if stack.is_known() {
                count("starting_stacks", stack)?
            } else {
                Chips::MAX_AMOUNT
            };
            entrants.push(Entrant { stack, ante, blind });
        }

        let steps = (words.iter().zip(&actions).enumerate())
            .map(|(index, (words, text))| {
                (words.step(players, unit)).map_err(|problem| Error::action(index, text, problem))
            })
            .collect::<Result<_, _>>()?;
        let (rake, rake_taken) = rake::read(fields, unit)?;
        let names = fields.optional("players", list(text)).ok().flatten();
        let names = names.filter(|names| names.len() == players);
        Ok(Self {
            setup: Setup {
                structure,
                entrants,
                trim_antes: fields.optional("ante_trimming_status", flag)? == Some(true),
                rake,
            },
            unit,
            players: names.into_iter().flatten().map(str::to_owned).collect(),
            steps,
            actions: actions.into_iter().map(str::to_owned).collect(),
            starting_stacks: stacks,
            finishing_stacks: per_player("finishing_stacks")?,
            rake_taken,
            proof: proof::read(fields),
        })
    }
}

/// Heads-up, PHH lists antes and blinds in the reverse of the players' order.
pub(crate) fn swap_heads_up<T>(mut forced_bets: Vec<T>) -> Vec<T> {
    if forced_bets.len() == 2 {
        forced_bets.reverse();
    }
    forced_bets
}

/// The positive amounts are the small blind, the big blind and straddles; one alone is the big blind.
fn name_blinds(amounts: &[Chips]) -> Vec<Option<Blind>> {
    let alone = amounts.iter().filter(|a| a.is_positive()).count() == 1;
    let mut kinds = [BlindKind::Small, BlindKind::Big]
        .into_iter()
        .skip(usize::from(alone));
    let name = |&amount: &Chips| match amount.0 {
        0 => None,
        ..0 => Some(Blind::post(-amount)),
        _ => {
            let kind = kinds.next().unwrap_or(BlindKind::Straddle);
            Some(Blind { kind, amount })
        }
    };
    amounts.iter().map(name).collect()
}
