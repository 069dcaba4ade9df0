//! One stay at a cash table, from sitting down to cashing out.

use anyhow::Context;
use console::style;
use croupier_api::tables::v1::{BotStyle, JoinTableResponse, WatchTablesRequest, WatchedTable};
use croupier_client::Client;

use super::input::{self, HELP, Wish};
use super::refused;
use super::screen::{self, print};
use super::sitting::{Driver, Sitting, interruptions};
use crate::terminal::{grouped, plain};

/// Plays until the seat is given up, and gives the number of hands.
pub async fn play(
    client: &Client,
    joined: JoinTableResponse,
    driver: Driver,
    max_hands: Option<u32>,
) -> anyhow::Result<u32> {
    let table = joined.table.unwrap_or_default();
    let rules = table.settings.clone().unwrap_or_default();
    let watched = WatchedTable {
        table_id: table.table_id.clone(),
        cursor: joined.cursor,
        ..WatchedTable::default()
    };
    let mut watcher = client.watch(WatchTablesRequest {
        tables: vec![watched],
        ..WatchTablesRequest::default()
    });
    let mut sitting = Sitting::new(client, driver, max_hands);
    sitting.sit_at(table);

    let stack = grouped(sitting.own_seat().map_or(0, |seat| seat.stack));
    print(format!(
        "You sit down at {} with {stack}.",
        plain(&rules.name)
    ))?;
    if let Some(rake) = rules.rake {
        print(screen::rake(rake))?;
    }
    if rules.bot_style() == BotStyle::Team {
        print("The bots here cheat: they compare their own cards, though never yours.")?;
    }
    let mut typed = (driver != Driver::Itself).then(input::lines);
    if driver == Driver::Person {
        print(style(HELP).dim())?;
    }
    let mut interrupted =
        interruptions("Ctrl-C again stops at once; the table then cashes you out later.");
    while sitting.own_seat().is_some() {
        sitting.respond().await?;
        let listens = typed.is_some() && (driver == Driver::Person || sitting.turn().is_some());
        tokio::select! {
            message = watcher.next() => sitting.take_in(message.map_err(refused).context("the server is gone")?).await?,
            line = async { typed.as_mut()?.recv().await }, if listens => {
                typed.take_if(|_| line.is_none());
                sitting.fulfil(line.as_deref().map_or(Wish::Quit, Wish::parse)).await?;
            }
            Some(()) = interrupted.recv() => sitting.fulfil(Wish::Quit).await?,
        }
    }
    Ok(sitting.hands())
}
