//! The notation of one action, such as `p3 cbr 300`.

use arrayvec::ArrayVec;
use croupier_cards::{Card, parse_cards};
use croupier_holdem::hand::{Action, Hole, Input, Position};

use crate::Amount;
use crate::amount::Unit;

const UNKNOWN_CARD: &str = "??";

/// One entry of `actions`.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    /// Empty, or commentary alone.
    Nothing,
    Input(Input),
    /// A street with cards that the history does not know.
    PartBoard {
        cards: ArrayVec<Card, 3>,
        unknown: usize,
    },
    /// `sm ????`: the player neither shows nor mucks.
    Conceal(Position),
}

/// An action in lower case, without its commentary.
pub(crate) struct Words(String);

impl Words {
    pub fn new(text: &str) -> Self {
        let (action, _) = text.split_once('#').unwrap_or((text, ""));
        Self(action.to_ascii_lowercase())
    }

    fn split(&self) -> Vec<&str> {
        self.0.split_whitespace().collect()
    }

    /// The amount of a bet or raise.
    pub fn amount(&self) -> Option<Amount> {
        match self.split()[..] {
            [_, "cbr", amount] => amount.parse().ok(),
            _ => None,
        }
    }

    pub fn step(&self, players: usize, unit: Unit) -> Result<Step, String> {
        let player = |word: &str| {
            (word.strip_prefix('p'))
                .and_then(|number| number.parse::<usize>().ok()?.checked_sub(1))
                .filter(|&position| position < players)
                .ok_or_else(|| format!("the players are p1 to p{players}"))
        };
        let act = |word, action| player(word).map(|position| Input::Act { position, action });
        let input = match self.split()[..] {
            [] => return Ok(Step::Nothing),
            ["d", "dh", who, ref cards @ ..] => Input::Hole {
                position: player(who)?,
                cards: hole(cards)?,
            },
            ["d", "db", ref cards @ ..] => return board(cards),
            [who, "f"] => act(who, Action::Fold)?,
            [who, "cc"] => act(who, Action::Call)?,
            [who, "cbr", to] => act(who, Action::RaiseTo(unit.count(to.parse()?)?))?,
            [who, "sm"] => Input::Muck {
                position: player(who)?,
            },
            [who, "sm", "-"] => Input::Show {
                position: player(who)?,
                cards: Hole::UNKNOWN,
            },
            [who, "sm", ref cards @ ..] => match (player(who)?, hole(cards)?) {
                (position, Hole::UNKNOWN) => return Ok(Step::Conceal(position)),
                (position, cards) => Input::Show { position, cards },
            },
            _ => {
                return Err(
                    "hold'em has only `d dh pN CARDS`, `d db CARDS`, `pN f`, `pN cc`, \
                            `pN cbr AMOUNT` and `pN sm [CARDS]`"
                        .to_owned(),
                );
            }
        };
        Ok(Step::Input(input))
    }
}

fn cards(words: &[&str]) -> Result<Vec<Option<Card>>, String> {
    let mut cards = Vec::new();
    for known in words.join(" ").split(UNKNOWN_CARD) {
        let known = parse_cards(known).map_err(|error| error.to_string())?;
        cards.extend(known.into_iter().map(Some).chain([None]));
    }
    cards.pop();
    Ok(cards)
}

fn hole(words: &[&str]) -> Result<Hole, String> {
    (cards(words)?.try_into().map(Hole))
        .map_err(|cards: Vec<_>| format!("a player holds 2 cards, not {}", cards.len()))
}

fn board(words: &[&str]) -> Result<Step, String> {
    let dealt = cards(words)?;
    let dealt = ArrayVec::<_, 3>::try_from(&dealt[..])
        .map_err(|_| format!("a street is 3 cards or 1, not {}", dealt.len()))?;
    let cards: ArrayVec<Card, 3> = dealt.iter().flatten().copied().collect();
    Ok(match dealt.len() - cards.len() {
        0 => Step::Input(Input::Board { cards }),
        unknown => Step::PartBoard { cards, unknown },
    })
}

/// The notation for `input`.
pub(crate) fn notate(input: &Input) -> String {
    let card = |card: Option<Card>| card.map_or(UNKNOWN_CARD.to_owned(), |card| card.to_string());
    let hole = |hole: Hole| hole.0.map(card).concat();
    match *input {
        Input::Hole { position, cards } => format!("d dh p{} {}", position + 1, hole(cards)),
        Input::Board { ref cards } => {
            let cards: String = cards.iter().map(Card::to_string).collect();
            format!("d db {cards}")
        }
        Input::Act { position, action } => match action {
            Action::Fold => format!("p{} f", position + 1),
            Action::Check | Action::Call => format!("p{} cc", position + 1),
            Action::RaiseTo(to) => format!("p{} cbr {to}", position + 1),
        },
        Input::Show {
            position,
            cards: Hole::UNKNOWN,
        } => format!("p{} sm -", position + 1),
        Input::Show { position, cards } => format!("p{} sm {}", position + 1, hole(cards)),
        Input::Muck { position } => format!("p{} sm", position + 1),
    }
}
