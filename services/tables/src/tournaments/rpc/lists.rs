//! Pages of tournaments.

use croupier_api::tournaments::v1::TournamentView;
use croupier_game::PlayerId;
use croupier_hosting::lobby::page_size;
use croupier_server::paging;
use tonic::Status;

use crate::tournaments::{Head, List, Tournaments};

impl Tournaments {
    /// A page of a list, and the token for the next.
    pub(super) async fn page(
        &self,
        list: List,
        size: i32,
        token: &str,
    ) -> Result<(Vec<Head>, String), Status> {
        let (scope, size) = (format!("tournaments {list:?}"), page_size(size)?);
        let after = paging::position(&scope, token)?;
        let mut rows = self.storage.list(list, after, size + 1).await?;
        let next = paging::finish(&scope, &mut rows, size, |(position, _)| position.clone());
        Ok((rows.into_iter().map(|(_, head)| head).collect(), next))
    }

    /// The same, with the viewer's entries. Only an entry that has not ended needs its tournament read.
    pub(super) async fn page_for(
        &self,
        viewer: PlayerId,
        list: List,
        size: i32,
        token: &str,
    ) -> Result<(Vec<TournamentView>, String), Status> {
        let (heads, next) = self.page(list, size, token).await?;
        let ids: Vec<_> = heads.iter().map(|head| head.id.clone()).collect();
        let payments = self.storage.payments_of(viewer, &ids).await?;
        let mut views = Vec::new();
        for head in heads {
            let own = payments.iter().filter(|(id, _)| *id == head.id);
            let latest = own.map(|(_, payment)| payment).max_by_key(|it| it.serial);
            let my_entry = match latest.map(|payment| payment.final_entry()) {
                Some(None) => self.read(&head.id, |live| live.entry_of(viewer)).await?,
                ended => ended.flatten(),
            };
            views.push(TournamentView {
                my_entry,
                ..head.summary()
            });
        }
        Ok((views, next))
    }
}
