//! `croupier audit`: checks that the books balance and match the rooms and the tournaments.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use croupier_accounts::Audit;
use croupier_api::accounts::v1::TableBooks;
use croupier_rooms::{Error, Store};
use croupier_server::sql::Database;
use croupier_tables::tournaments;
use serde_json::json;

use crate::storage::{Access, StorageArgs};
use crate::terminal::{grouped, plain};

/// How often a table that settles a hand during each comparison is compared again.
const MAX_ROUNDS: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,

    /// Where tournaments are kept, if the tables service has a database of its own
    #[arg(
        long,
        env = "CROUPIER_TABLES_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    tables_database_url: Option<String>,

    #[command(flatten)]
    storage: StorageArgs,
}

/// The rooms of every game that has stakes.
struct Rooms {
    poker: Arc<dyn Store>,
    house_games: Vec<(&'static str, Arc<dyn Store>)>,
}

impl Rooms {
    async fn open(storage: &StorageArgs) -> anyhow::Result<Self> {
        let poker = storage.rooms(croupier_tables::NAME, Access::Read).await?;
        let mut house_games = Vec::new();
        for game in croupier_house_games::GAMES {
            house_games.push((game, storage.rooms_if_any(game).await?));
        }
        Ok(Self { poker, house_games })
    }

    /// As the ledger knows them.
    async fn ids(&self) -> Result<Vec<String>, Error> {
        let mut ids = croupier_tables::audit::room_ids(&*self.poker).await?;
        for (game, store) in &self.house_games {
            ids.extend(croupier_house_games::audit::room_ids(game, &**store).await?);
        }
        Ok(ids)
    }

    async fn compare(&self, id: &str, books: &TableBooks) -> Result<Vec<String>, Error> {
        for (game, store) in &self.house_games {
            let found = croupier_house_games::audit::compare(game, &**store, id, books).await?;
            if let Some(differences) = found {
                return Ok(differences);
            }
        }
        croupier_tables::audit::compare(&*self.poker, id, books).await
    }
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let database = args.storage.database(Access::Read).await?;
    let stores = Rooms::open(&args.storage).await?;
    let mut audit = read_ledger(&database).await?;
    let rooms = stores.ids().await?;
    let differences = compare_rooms(&database, &stores, &audit, &rooms).await?;
    audit.problems.extend(differences);
    let tables_database = match &args.tables_database_url {
        Some(url) => Database::open_read_only(url).await?,
        None => database.clone(),
    };
    let differences = compare_tournaments(&database, &tables_database, &audit).await?;
    audit.problems.extend(differences);

    let mut out = io::stdout().lock();
    let Audit {
        players,
        transfers,
        wallets,
        at_tables,
        house,
        problems,
        ..
    } = &audit;
    if args.json {
        let report = json!({
            "balanced": problems.is_empty(),
            "players": players,
            "transfers": transfers,
            "tables": rooms.len(),
            "wallets": wallets,
            "at_tables": at_tables,
            "house": house,
            "problems": problems,
        });
        writeln!(out, "{report}")?;
    } else {
        writeln!(
            out,
            "Players: {players}. Transfers: {transfers}. Open tables: {}.\n",
            rooms.len()
        )?;
        let total = wallets + at_tables + house;
        for (name, chips) in [
            ("In wallets", wallets),
            ("At tables", at_tables),
            ("The house", house),
            ("Total", &total),
        ] {
            writeln!(out, "  {name:<12}{:>18}", grouped(*chips))?;
        }
        writeln!(out)?;
        problems
            .iter()
            .try_for_each(|problem| writeln!(out, "  ✗ {}", plain(problem)))?;
        if problems.is_empty() {
            writeln!(out, "The books balance, and match the tables.")?;
        }
    }
    ensure!(
        problems.is_empty(),
        "the books do not balance: {}",
        plain(&problems[0])
    );
    Ok(())
}

async fn read_ledger(database: &Database) -> anyhow::Result<Audit> {
    croupier_accounts::audit(database)
        .await
        .context("cannot read the ledger")
}

/// On live data, a difference counts only if the table's books held still while its room was read.
async fn compare_rooms(
    database: &Database,
    stores: &Rooms,
    first: &Audit,
    rooms: &[String],
) -> anyhow::Result<Vec<String>> {
    let staked = first
        .tables
        .iter()
        .filter(|(_, books)| !books.stakes.is_empty());
    let mut unsure: BTreeSet<String> = staked.map(|(id, _)| id).chain(rooms).cloned().collect();
    let (mut before, mut problems) = (first.tables.clone(), Vec::new());
    for _ in 0..MAX_ROUNDS {
        let mut differing = Vec::new();
        for id in std::mem::take(&mut unsure) {
            let books = before.get(&id).cloned().unwrap_or_default();
            let found = stores
                .compare(&id, &books)
                .await
                .with_context(|| format!("cannot read table {id}"))?;
            if !found.is_empty() {
                differing.push((id, found));
            }
        }
        if differing.is_empty() {
            return Ok(problems);
        }
        let after = read_ledger(database).await?.tables;
        for (id, found) in differing {
            if before.get(&id) == after.get(&id) {
                problems.extend(found);
            } else {
                unsure.insert(id);
            }
        }
        before = after;
    }
    ensure!(
        unsure.is_empty(),
        "{} tables changed too fast to be compared; try again",
        unsure.len()
    );
    Ok(problems)
}

/// The same for tournaments' entries. An entry's books change only when it is paid for and paid
/// out, so a few rounds settle every doubt.
async fn compare_tournaments(
    database: &Database,
    tables_database: &Database,
    first: &Audit,
) -> anyhow::Result<Vec<String>> {
    let (mut before, mut problems) = (first.tables.clone(), Vec::new());
    let mut unsure: Option<BTreeSet<String>> = None;
    while unsure.as_ref().is_none_or(|tables| !tables.is_empty()) {
        let found = tournaments::audit::audit(tables_database, &before).await;
        let mut found = found.map_err(|it| anyhow!("cannot read tournaments: {}", it.message()))?;
        if let Some(unsure) = &unsure {
            found.retain(|it| {
                it.ledger_table
                    .as_ref()
                    .is_some_and(|id| unsure.contains(id))
            });
        }
        if found.is_empty() {
            break;
        }
        let (after, unsure) = (
            read_ledger(database).await?.tables,
            unsure.insert(BTreeSet::new()),
        );
        for finding in found {
            match finding.ledger_table {
                Some(id) if before.get(&id) != after.get(&id) => _ = unsure.insert(id),
                _ => problems.push(finding.problem),
            }
        }
        before = after;
    }
    Ok(problems)
}
