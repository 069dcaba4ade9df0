//! The part of `croupier verify` that checks rounds of blackjack and roulette.

use std::io;

use anyhow::{Context, bail, ensure};
use croupier_api::house::v1::RoundRecord;
use croupier_api::house::v1::round_record::Round;
use croupier_client::house::round_seed;
use croupier_fair::{Digest, RoundSeed};
use serde_json::{Value, json};

use super::{Args, Tally};
use crate::round_file::RoundFile;
use crate::terminal::{grouped, plain};

pub fn run(label: &str, text: &str, args: &Args) -> anyhow::Result<()> {
    let file = RoundFile::read(text).context(label.to_owned())?;
    let wanted = args.commitment.filter(|_| file.rounds().len() > 1);
    let is_wanted = |it: &&RoundRecord| wanted.is_none_or(|seen| stated_commitment(it) == seen.0);

    let (mut out, mut tally) = (io::stdout().lock(), Tally::new("drawn with your entropy"));
    for record in file.rounds().iter().filter(is_wanted) {
        let mut object = json!({"file": label, "round": record.round_id});
        let result = check(&file, record, args).map(|commitment| {
            let (game, outcome) = outcome(record);
            object["game"] = json!(game);
            object["commitment"] = json!(commitment.to_string());
            object["staked"] = json!(record.staked);
            object["net"] = json!(record.net);
            let net = grouped(record.net);
            format!("{outcome} and a net of {net} match commitment {commitment}")
        });
        let name = format!("{label} [{}]", plain(&record.round_id));
        tally.report(&mut out, (&name, object), result, args)?;
    }
    tally.finish("round", wanted)
}

fn stated_commitment(record: &RoundRecord) -> &[u8] {
    match &record.round {
        Some(Round::Blackjack(round)) => &round.commitment,
        Some(Round::Roulette(round)) => &round.commitment,
        None => &[],
    }
}

fn seed(record: &RoundRecord) -> anyhow::Result<RoundSeed> {
    let (id, is_scripted, proof) = match &record.round {
        Some(Round::Blackjack(it)) => (&it.round_id, it.scripted, &it.proof),
        Some(Round::Roulette(it)) => (&it.round_id, it.scripted, &it.proof),
        None => bail!("it has neither a blackjack nor a roulette round"),
    };
    ensure!(
        !is_scripted,
        "the round was scripted in a sandbox, so it was not a fair one"
    );
    ensure!(*id == record.round_id, "it gives the round two ids");
    round_seed(proof.as_ref().context("the round has no proof")?).context(
        "the proof must have a seed of 32 bytes, and 1 to 32 bytes of entropy for each seat in it",
    )
}

/// Gives the commitment that the round holds to.
fn check(file: &RoundFile, record: &RoundRecord, args: &Args) -> anyhow::Result<Digest> {
    let seed = seed(record)?;
    let commitment = seed.commitment();
    ensure!(
        stated_commitment(record) == commitment.0,
        "the seed does not hash to the round's commitment"
    );
    ensure!(
        args.commitment.is_none_or(|seen| seen == commitment),
        "the round's commitment is {commitment}, not the one that you saw"
    );
    ensure!(
        args.was_entropy_used(seed.entropy()),
        "your entropy did not go into the round"
    );
    let replayed = croupier_house_games::replay(record, seed)?;
    let (given, due) = (file.to_json(record)?, file.to_json(&replayed)?);
    let fields = ["blackjack", "roulette", "staked", "net"].into_iter();
    let mut wrong = fields.filter_map(|field| difference(field, &given[field], &due[field]));
    wrong.next().map_or(Ok(commitment), |wrong| bail!(wrong))
}

/// Names the first place where `given` is not what is `due`. Cards and the number come before what
/// follows from them.
fn difference(path: &str, given: &Value, due: &Value) -> Option<String> {
    match (given, due) {
        _ if given == due => None,
        (Value::Object(fields), Value::Object(others)) if !fields.contains_key("rank") => {
            let first = ["cards", "hands", "result", "number"].into_iter();
            let mut keys = first.chain(fields.keys().chain(others.keys()).map(String::as_str));
            keys.find_map(|key| difference(&format!("{path}.{key}"), &given[key], &due[key]))
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            let mut pairs = items.iter().zip(others).enumerate();
            pairs.find_map(|(index, (a, b))| difference(&format!("{path}[{index}]"), a, b))
        }
        _ => Some(format!(
            "{path} is given as {}, but the seeds and the rules make it {}",
            shown(given),
            shown(due)
        )),
    }
}

fn shown(value: &Value) -> String {
    let name = |field: &str, prefix| Some(value[field].as_str()?.trim_start_matches(prefix));
    match (value, name("rank", "RANK_"), name("suit", "SUIT_")) {
        (_, Some(rank), Some(suit)) => format!("the {rank} of {suit}").to_lowercase(),
        (Value::Null, ..) => "nothing".to_owned(),
        (Value::Array(items), ..) => format!("a list of {}", items.len()),
        (Value::String(text), ..) => plain(text),
        _ => plain(&value.to_string()),
    }
}

/// The game's name, and what chance decided in it.
fn outcome(record: &RoundRecord) -> (&'static str, String) {
    match &record.round {
        Some(Round::Blackjack(round)) => {
            let hands = round.players.iter().flat_map(|player| &player.hands);
            let cards: usize = hands.chain(&round.dealer).map(|it| it.cards.len()).sum();
            ("blackjack", format!("{cards} cards"))
        }
        Some(Round::Roulette(round)) => {
            let label = round.result.as_ref().map_or("", |pocket| &pocket.label);
            ("roulette", format!("the number {label}"))
        }
        None => Default::default(),
    }
}
