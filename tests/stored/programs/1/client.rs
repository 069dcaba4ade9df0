//! A program on the Rust client: two guests play a hand, and one checks the deal and spins.

use std::error::Error;

use croupier_api::slots::v1::SpinRequest;
use croupier_api::tables::v1::{
    ActRequest, ActionKind, AddEntropyRequest, CreateTableRequest, GetHandRequest, Hand,
    JoinTableRequest, LeaveTableRequest, Settings,
};
use croupier_client::{Client, Options, Watcher, verify_hand};

const ENTROPY: &[u8] = b"a player's own randomness";

/// Plays at the casino at `url`, and gives a line for each thing that it did.
pub async fn play(url: &str) -> Result<Vec<String>, Box<dyn Error>> {
    let client = Client::guest(Options::new(url)?, "").await?;
    let mut story = vec![format!("{} chips", client.balance().await?.wallet)];

    let settings = Some(Settings {
        seat_count: 2,
        ..Default::default()
    });
    let request = CreateTableRequest {
        settings,
        ..Default::default()
    };
    let table = client.create_table(request).await?.table;
    let table_id = table.ok_or("no table")?.table_id;
    let join = JoinTableRequest {
        table_id: table_id.clone(),
        ..Default::default()
    };
    let joined = client.join_table(join.clone()).await?;
    let commitment = joined.table.ok_or("no table")?.next_commitment;
    let entropy = AddEntropyRequest {
        table_id: table_id.clone(),
        commitment: commitment.clone(),
        entropy: ENTROPY.into(),
        ..Default::default()
    };
    client.add_entropy(entropy).await?;

    // The deal starts when a second player sits down.
    let mut watcher = client.watch_table(&table_id);
    watcher.next().await?;
    let other = client.another_guest("").await?;
    let other_seat = other.join_table(join).await?.seat;
    let players = [(joined.seat, &client), (other_seat, &other)];
    let hand = call_down(&mut watcher, &table_id, players).await?;
    story.push(format!("{} cards on the board", hand.board.len()));

    let request = GetHandRequest {
        hand_id: hand.hand_id.clone(),
        table_id: table_id.clone(),
    };
    let record = client.get_hand(request).await?.hand.ok_or("no record")?;
    let proof = record.proof.ok_or("no proof")?;
    verify_hand(&hand, &proof, &commitment, ENTROPY)?;
    story.push("the deal is verified".to_owned());
    let leave = LeaveTableRequest {
        table_id,
        ..Default::default()
    };
    client.leave_table(leave).await?;

    let request = SpinRequest {
        machine_id: "classic".to_owned(),
        ..Default::default()
    };
    let spin = client.spin(request).await?.spin.ok_or("no spin")?;
    let reels = spin.result.ok_or("no result")?.reels;
    story.push(format!("{} reels", reels.len()));
    Ok(story)
}

/// Checks or calls for each seat until the hand has ended, and gives the hand.
async fn call_down(
    watcher: &mut Watcher,
    table_id: &str,
    players: [(i32, &Client); 2],
) -> Result<Hand, Box<dyn Error>> {
    let mut answered = 0;
    loop {
        watcher.next().await?;
        let Some(hand) = watcher.table(table_id).and_then(|it| it.hand.as_ref()) else {
            continue;
        };
        if hand.ended {
            return Ok(hand.clone());
        }
        let Some(turn) = hand.turn.as_ref().filter(|turn| turn.turn_id != answered) else {
            continue;
        };
        answered = turn.turn_id;
        let kind = match turn.call_amount {
            0 => ActionKind::Check,
            _ => ActionKind::Call,
        };
        let request = ActRequest {
            table_id: table_id.to_owned(),
            turn_id: turn.turn_id,
            kind: kind.into(),
            ..Default::default()
        };
        let player = players.iter().find(|(seat, _)| *seat == turn.seat);
        player.ok_or("a stranger's turn")?.1.act(request).await?;
    }
}
