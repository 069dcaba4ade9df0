//! Blackjack and roulette through what operators and failures do to them in the middle of a round.

#![allow(clippy::unwrap_used)]

use croupier_api::blackjack::v1::{ActRequest, Action, Phase};
use croupier_api::house::v1::event::Kind;
use croupier_api::house::v1::*;
use croupier_api::sandbox::v1::VoidHandRequest;
use croupier_api::tables::v1::Settings;

use crate::casino::until;
use crate::house_floor::{Floor, PAUSE, refusal};
use crate::house_visitor::{Visitor, at_table, in_round};

const BLACKJACK: &str = "blackjack-a";
const ROULETTE: &str = "roulette-a";

/// Ada, whose turn it is with 20 against 19, and Bob, whose 100 chips on red are about to win.
struct MidRound(Visitor, Visitor);

impl MidRound {
    async fn new(floor: &Floor) -> Self {
        let (mut ada, mut bob) = (floor.player(BLACKJACK).await, floor.player(ROULETTE).await);
        floor.stack_shoe(&ada, "Ts Td Kh 9c").await;
        floor.set_number(&bob, 1).await;
        ada.bet(100).await.unwrap();
        bob.place(&[("red", 99)], false).await.unwrap();
        Self(ada, bob)
    }

    async fn play_out(&mut self) {
        self.0.act(Action::Stand).await.unwrap();
        self.1.place(&[("red", 1)], true).await.unwrap();
        assert_eq!([self.0.stack(), self.1.stack()], [1100; 2]);
    }

    /// Frees the tables for the next case.
    async fn leave(self, floor: &Floor, wallet: i64) {
        for mut player in [self.0, self.1] {
            player.leave().await.unwrap();
            assert_eq!(player.final_wallet().await, wallet);
            floor.advance(&mut player, PAUSE).await;
        }
    }
}

#[tokio::test]
async fn a_round_outlasts_operations() {
    let mut floor = Floor::open(&[(BLACKJACK, ""), (ROULETTE, "")], &["--sandbox"]);
    Box::pin(a_restart_goes_on_where_it_was(&mut floor)).await;
    Box::pin(a_voided_round_gives_the_bets_back(&floor)).await;
    Box::pin(maintenance_lets_the_round_finish(&floor)).await;
    Box::pin(closing_lets_the_round_finish(&floor)).await;
    Box::pin(an_edit_waits_for_the_round(&floor)).await;
    floor.casino.audit();
}

async fn a_restart_goes_on_where_it_was(floor: &mut Floor) {
    let mut both = MidRound::new(floor).await;
    let (cards, spin) = (both.0.blackjack().clone(), both.1.roulette().clone());
    floor.casino.kill();
    floor.casino.start();
    let now = both.0.catch_up().await.blackjack();
    assert_eq!(now.commitment, cards.commitment);
    assert_eq!(now.players, cards.players);
    let now = both.1.catch_up().await.roulette();
    assert_eq!(now.commitment, spin.commitment);
    assert_eq!(now.bettors, spin.bettors);
    both.play_out().await;
    both.leave(floor, 10_100).await;
}

async fn a_voided_round_gives_the_bets_back(floor: &Floor) {
    let mut both = MidRound::new(floor).await;
    for player in [&mut both.0, &mut both.1] {
        let voided = player.round_id();
        let request = at_table!(player, VoidHandRequest);
        floor.sandbox().void_hand(request).await.unwrap();
        let is_next = |it: &Visitor| it.table().round.is_some() && it.round_id() != voided;
        player.until(is_next).await;
        let names_it =
            |it: &Kind| matches!(it, Kind::RoundsVoided(it) if it.hand_ids == [&*voided]);
        assert!(player.events().any(names_it));
        assert_eq!(player.catch_up().await.stack(), 1000);
        assert!(player.table().restore_time.is_some());
        assert_eq!(refusal(player.round(&voided).await), "ROUND_NOT_FOUND");
    }
    both.leave(floor, 10_000).await;
}

async fn maintenance_lets_the_round_finish(floor: &Floor) {
    let mut both = MidRound::new(floor).await;
    let busy_tables = async || {
        let status = floor
            .operator()
            .get_maintenance(GetMaintenanceRequest {})
            .await;
        status.unwrap().into_inner().busy_tables
    };
    floor.casino.admin(&["maintenance", "on"]);
    for player in [&mut both.0, &mut both.1] {
        player.until(|it| it.table().maintenance.is_some()).await;
        let newcomer = floor.visitor(&player.table_id()).await;
        assert_eq!(refusal(newcomer.join(0).await), "MAINTENANCE");
        let top_up = player.house.top_up(at_table!(player, TopUpRequest)).await;
        assert_eq!(refusal(top_up), "MAINTENANCE");
    }
    until(async || busy_tables().await == 2).await;
    both.play_out().await;
    until(async || busy_tables().await == 0).await;
    for player in [&mut both.0, &mut both.1] {
        floor.advance(player, PAUSE).await;
        assert_eq!(player.table().round, None);
    }
    floor.casino.admin(&["maintenance", "off"]);
    for player in [&mut both.0, &mut both.1] {
        player.until(|it| it.table().round.is_some()).await;
    }
    both.leave(floor, 10_100).await;
}

async fn closing_lets_the_round_finish(floor: &Floor) {
    let MidRound(mut ada, bob) = MidRound::new(floor).await;
    let close = |at: &Visitor| at_table!(at, CloseTableRequest, operator: "Pat".into());
    floor.operator().close_table(close(&ada)).await.unwrap();
    let newcomer = floor.visitor(BLACKJACK).await;
    assert_eq!(refusal(newcomer.join(0).await), "TABLE_CLOSED");
    assert_eq!(ada.catch_up().await.blackjack().phase(), Phase::Playing);
    let stand = in_round!(ada, ActRequest, turn_id: 1, action: Action::Stand.into());
    ada.house.act(stand).await.unwrap();
    floor.operator().close_table(close(&bob)).await.unwrap();
    for player in [ada, bob] {
        let won = [10_100, 10_099][usize::from(player.table_id() == ROULETTE)];
        assert_eq!(player.final_wallet().await, won);
        let mut newcomer = floor.visitor(&player.table_id()).await;
        until(async || newcomer.join(0).await.is_ok()).await;
        newcomer.leave().await.unwrap();
        floor.advance(&mut newcomer, PAUSE).await;
    }
}

async fn an_edit_waits_for_the_round(floor: &Floor) {
    let mut both = MidRound::new(floor).await;
    let dearer = "min_bet = 200\nmin_buy_in = 200";
    floor.edit(&[
        (BLACKJACK, dearer),
        (ROULETTE, dearer),
        ("blackjack-new", ""),
        ("roulette-new", ""),
    ]);
    for id in ["blackjack-new", "roulette-new"] {
        let (at, operator) = (floor.visitor(id).await, &mut floor.operator());
        let request = at_table!(at, InspectTableRequest);
        until(async || operator.inspect_table(request.clone()).await.is_ok()).await;
    }
    let min_bet = |settings: &Option<Settings>| settings.as_ref().unwrap().big_blind;
    assert_eq!(min_bet(&both.0.catch_up().await.table().settings), 10);
    both.play_out().await;
    for (player, old) in [(&mut both.0, 10), (&mut both.1, 1)] {
        assert_eq!(min_bet(&player.record().await.settings), old);
        player
            .until(|it| min_bet(&it.table().settings) == 200)
            .await;
        floor.next_round(player).await;
    }
    assert_eq!(refusal(both.0.bet(100).await), "BET_OUT_OF_RANGE");
    let small = both.1.place(&[("red", 100)], false).await;
    assert_eq!(refusal(small), "BET_OUT_OF_RANGE");

    // A table that is taken out of the file cashes its players out.
    floor.edit(&[("roulette-new", "")]);
    assert_eq!(both.0.final_wallet().await, 10_100);
    assert_eq!(both.1.final_wallet().await, 10_100);
}
