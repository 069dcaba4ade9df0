//! A person who enters, sometimes thinks better of it, and goes wherever the stream sends them.

use std::sync::Mutex;

use croupier_api::tournaments::v1::tournament_service_server::TournamentService;
use croupier_api::tournaments::v1::*;
use croupier_tables::tournaments::Tournaments;
use futures::StreamExt;
use prost::Message;

use super::Person;
use crate::games::calls::call;
use crate::world::lock;

pub struct Entrant {
    pub person: Person,
    tournament_id: String,
    /// The tournament, as built up from its stream.
    pub view: Mutex<TournamentView>,
    /// How many entries they were told that they have, less withdrawals. `None` during a call.
    pub entries: Mutex<Option<usize>>,
}

impl Entrant {
    pub fn new(person: Person, tournament_id: &str) -> Self {
        Self {
            person,
            tournament_id: tournament_id.to_owned(),
            view: Mutex::default(),
            entries: Mutex::new(Some(0)),
        }
    }

    /// Runs until it is dropped.
    pub async fn play(&self) {
        let (world, fleet) = (&self.person.world, &self.person.fleet);
        let follow = async {
            loop {
                let replica = fleet.replica();
                let following = self.follow(&replica.service.tournaments);
                replica.dead.run_until_cancelled(following).await;
                world.pause(0..200).await;
            }
        };
        let enter = async {
            // Two of them may come too late for the start.
            let delay = if self.person.number < 4 { 500 } else { 8_000 };
            world.pause(0..delay).await;
            for count in 0.. {
                let before = lock(&self.entries).take().unwrap_or_default();
                let after = self
                    .enter_or_withdraw(before, format!("entry-{count}"))
                    .await;
                *lock(&self.entries) = Some(after.unwrap_or(before));
                world.pause(200..900).await;
            }
        };
        tokio::join!(self.person.play(), follow, enter);
    }

    async fn follow(&self, tournaments: &Tournaments) -> Option<()> {
        let request = WatchTournamentRequest {
            tournament_id: self.tournament_id.clone(),
            ..Default::default()
        };
        let watching = tournaments.watch(self.person.caller.player, &request);
        let mut stream = watching.await.ok()?.boxed();
        while !self.person.world.strikes(20) {
            let message = WatchTournamentResponse::decode(stream.next().await?.ok()?.0);
            let news = message.expect("a message").view.unwrap_or_default();
            if let Some(entry) = news.my_entry.as_ref().filter(|it| !it.table_id.is_empty()) {
                self.person.turn_to(&entry.table_id, "");
            }
            let view = &mut *lock(&self.view);
            view.tournament = news.tournament.or(view.tournament.take());
            view.progress = news.progress.or(view.progress.take());
            view.prizes = news.prizes.or(view.prizes.take());
            view.my_entry = news.my_entry.or(view.my_entry.take());
        }
        None
    }

    /// Gives how many entries they have afterwards, if a call succeeded.
    async fn enter_or_withdraw(&self, entries: usize, request_id: String) -> Option<usize> {
        let (person, tournament_id) = (&self.person, self.tournament_id.clone());
        let view = lock(&self.view).clone();
        let progress = view.progress?;
        let is_out = view
            .my_entry
            .is_some_and(|it| it.state() == EntryState::Out);
        if entries > 0 && progress.stage() == Stage::Registering && person.world.strikes(100) {
            call!(
                person,
                tournaments.unregister,
                UnregisterRequest {
                    tournament_id,
                    request_id
                }
            );
            person.world.database.count("withdrawals", 1);
            Some(entries - 1)
        } else if progress.entry_open && (entries == 0 || is_out || person.world.strikes(30)) {
            call!(
                person,
                tournaments.register,
                RegisterRequest {
                    tournament_id,
                    request_id
                }
            );
            Some(entries + 1)
        } else {
            None
        }
    }
}
