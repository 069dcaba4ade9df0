//! `croupier blackjack`: the house's edge and the best play, for any rules.

use std::io::{self, Write};

use clap::{Subcommand, ValueEnum, value_parser};
use croupier_blackjack::{Action, ChartRow, Doubling, HouseRules, Odds, Payout, Play, RowKind};
use serde_json::json;

const UPCARDS: [&str; 10] = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "A"];

#[derive(Subcommand)]
pub enum Command {
    /// Work out the house's edge and the strategy chart
    Odds(Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// Decks in the shoe, which is shuffled for every round
    #[arg(long, value_name = "N", default_value_t = 6)]
    #[arg(value_parser = value_parser!(u8).range(1..=i64::from(HouseRules::MAX_DECKS)))]
    decks: u8,
    /// Whether the dealer stands on soft 17 or hits it
    #[arg(long, value_name = "RULE", default_value = "s17", ignore_case = true)]
    dealer: Dealer,
    /// What a blackjack wins
    #[arg(long, value_name = "ODDS", default_value = "3:2")]
    blackjack_pays: Pays,
    /// The totals that may be doubled
    #[arg(long, value_name = "TOTALS", default_value = "any", ignore_case = true)]
    double_on: DoubleOn,
    /// A split hand may not be doubled
    #[arg(long)]
    no_double_after_split: bool,
    /// The most hands that splitting can make
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=4))]
    max_hands: u8,
    /// Split aces may be split again
    #[arg(long)]
    resplit_aces: bool,
    /// Split aces may draw more than one card
    #[arg(long)]
    hit_split_aces: bool,
    /// A hand may not be given up for half its bet
    #[arg(long)]
    no_surrender: bool,
    /// The dealer does not look for blackjack first, and so may take doubled and split bets with it
    #[arg(long)]
    no_peek: bool,
    /// Print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Dealer {
    S17,
    H17,
}

#[derive(Clone, Copy, ValueEnum)]
enum Pays {
    #[value(name = "3:2")]
    ThreeToTwo,
    #[value(name = "6:5")]
    SixToFive,
}

#[derive(Clone, Copy, ValueEnum)]
enum DoubleOn {
    Any,
    #[value(name = "9-11")]
    NineToEleven,
    #[value(name = "10-11")]
    TenOrEleven,
}

impl Args {
    fn rules(&self) -> HouseRules {
        HouseRules {
            decks: self.decks,
            dealer_hits_soft_17: self.dealer == Dealer::H17,
            blackjack_pays: match self.blackjack_pays {
                Pays::ThreeToTwo => Payout::ThreeToTwo,
                Pays::SixToFive => Payout::SixToFive,
            },
            dealer_peeks: !self.no_peek,
            doubling: match self.double_on {
                DoubleOn::Any => Doubling::AnyTwo,
                DoubleOn::NineToEleven => Doubling::NineToEleven,
                DoubleOn::TenOrEleven => Doubling::TenOrEleven,
            },
            double_after_split: !self.no_double_after_split,
            max_hands: self.max_hands,
            resplit_aces: self.resplit_aces,
            hit_split_aces: self.hit_split_aces,
            surrender: !self.no_surrender,
        }
    }
}

pub fn run(Command::Odds(args): Command) -> anyhow::Result<()> {
    let odds = Odds::new(args.rules());
    let (edge, chart, mut out) = (odds.house_edge(), odds.chart(), io::stdout().lock());
    if args.json {
        let dealer = odds.dealer_outcomes();
        let [d17, d18, d19, d20, d21] = dealer.totals;
        let row = |row: &ChartRow| json!({"hand": label(row), "plays": row.plays.iter().map(cell).collect::<Vec<_>>()});
        let all = json!({
            "house_edge": edge,
            "dealer": {"17": d17, "18": d18, "19": d19, "20": d20, "21": d21, "blackjack": dealer.blackjack, "bust": dealer.bust},
            "upcards": UPCARDS,
            "chart": chart.iter().map(row).collect::<Vec<_>>(),
        });
        return Ok(writeln!(out, "{all}")?);
    }

    let mut line = |label: &str, cells: Vec<String>| {
        let cells: String = cells.iter().map(|cell| format!("{cell:<4}")).collect();
        writeln!(out, "{}", format!("{label:<12}{cells}").trim_end())
    };
    for part in chart.chunk_by(|a, b| a.kind == b.kind) {
        line("Dealer has", UPCARDS.map(str::to_owned).into())?;
        for row in part {
            line(&label(row), row.plays.iter().map(cell).collect())?;
        }
        line("", Vec::new())?;
    }
    let winner = if edge < 0.0 { "player" } else { "house" };
    Ok(writeln!(
        out,
        "S stand, H hit, D double, P split, R surrender. A small letter is the play if that is not allowed.\n\
         Never take insurance.\n\n\
         The house's edge is {:.3}%. With the best play of every hand, the {winner} wins {:.2} of each 1,000 chips first bet.",
        edge * 100.0,
        edge.abs() * 1000.0,
    )?)
}

fn label(row: &ChartRow) -> String {
    match (row.kind, row.number) {
        (RowKind::Hard, total) => format!("hard {total}"),
        (RowKind::Soft, total) => format!("soft {total}"),
        (RowKind::Pair, 11) => "A,A".to_owned(),
        (RowKind::Pair, each) => format!("{each},{each}"),
    }
}

fn cell(play: &Play) -> String {
    let letter = |action| match action {
        Action::Stand => 'S',
        Action::Hit => 'H',
        Action::Double => 'D',
        Action::Split => 'P',
        Action::Surrender => 'R',
    };
    let otherwise =
        (play.otherwise != play.best).then(|| letter(play.otherwise).to_ascii_lowercase());
    [letter(play.best)].into_iter().chain(otherwise).collect()
}
