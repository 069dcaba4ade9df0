//! What the sandbox does to accounts, beyond what operators can.

use croupier_api::accounts::v1::CreateGuestResponse;
use croupier_game::PlayerId;
use tonic::Status;

use crate::Accounts;
use crate::error::Error;
use crate::identity::SignedIn;
use crate::identity::name::Name;

impl Accounts {
    /// Makes a guest. With an empty `name`, one is made up.
    pub async fn create_guest(&self, name: &str) -> Result<CreateGuestResponse, Status> {
        let name = Name::optional(name)?;
        let SignedIn { player, session } = self.identity.create_guest(name.as_ref(), None).await?;
        Ok(CreateGuestResponse { player, session })
    }

    /// Sets the player's future access tokens apart from those so far, and gives their generation.
    pub async fn next_generation(&self, player: PlayerId) -> Result<i64, Status> {
        let raise = async {
            let mut tx = self.identity.db.write().await?;
            let raised = sqlx::query_scalar(
                "UPDATE players SET generation = generation + 1 WHERE id = $1 RETURNING generation",
            )
            .bind(player.to_i64())
            .fetch_optional(&mut *tx)
            .await?;
            tx.commit().await?;
            raised.ok_or(Error::PlayerNotFound)
        };
        Ok(raise.await?)
    }
}
