//! Argon2id, kept off the async threads and within bounds of time and memory.

use std::sync::Arc;

use argon2::password_hash::phc::{Output, Salt};
use argon2::password_hash::{self, Error as HashError};
use argon2::{Algorithm, Argon2, Block, Params, PasswordHash, Version};
use croupier_server::fair::{self, FairPool, Places, Priority};
use croupier_server::{error, random};
use parking_lot::Mutex;

use super::password::Password;
use crate::error::{Error, Result};

/// Hashes running or waiting; past this, calls are shed.
const MAX_QUEUED: usize = 128;
/// With the pool's spare turn that makes three buffers of 19 MiB, however many cores there are.
const MAX_THREADS: usize = 2;

pub struct Hasher {
    places: Places,
    threads: FairPool,
    /// Those that no hash is using. They are kept, because glibc would keep each freed one too,
    /// and seldom use it again.
    buffers: Arc<Mutex<Vec<Vec<Block>>>>,
}

impl Default for Hasher {
    fn default() -> Self {
        Self {
            places: Places::new(MAX_QUEUED),
            threads: FairPool::new(fair::half_the_cores().min(MAX_THREADS)),
            buffers: Arc::default(),
        }
    }
}

impl Hasher {
    /// The PHC string of `password`, with a new salt.
    pub async fn hash(&self, password: &Password) -> Result<String> {
        let hashing = self.run(password, |password, buffer| {
            let mut hash = PasswordHash {
                algorithm: Algorithm::Argon2id.ident(),
                version: Some(Version::V0x13.into()),
                params: Params::DEFAULT.try_into()?,
                salt: Some(Salt::new(&random::bytes::<16>())?),
                hash: None,
            };
            hash.hash = Some(derive(password, &hash, buffer)?);
            Ok(hash.to_string())
        });
        hashing
            .await?
            .map_err(|cause: HashError| Error::Internal(format!("cannot hash a password: {cause}")))
    }

    /// Whether `password` has this hash. With no hash it takes as long, and is false.
    pub async fn verify(&self, password: &Password, hash: Option<&str>) -> Result<bool> {
        let Some(hash) = hash.and_then(|hash| PasswordHash::new(hash).ok()) else {
            return self.hash(password).await.map(|_| false);
        };
        // Outputs are compared in constant time.
        self.run(password, move |password, buffer| {
            derive(password, &hash, buffer).is_ok_and(|output| Some(output) == hash.hash)
        })
        .await
    }

    async fn run<T: Send + 'static>(
        &self,
        password: &Password,
        work: impl FnOnce(&[u8], &mut Vec<Block>) -> T + Send + 'static,
    ) -> Result<T> {
        let sender = password.sender();
        let _place = self.places.take(sender).map_err(|_| error::overloaded())?;
        let turn = self.threads.turn(sender, Priority::Ordinary).await;
        let (password, buffers) = (password.clone(), Arc::clone(&self.buffers));
        let work = move || {
            let mut buffer = buffers.lock().pop().unwrap_or_default();
            let outcome = work(password.as_bytes(), &mut buffer);
            buffers.lock().push(buffer);
            outcome
        };
        Ok(turn.run(work).await?)
    }
}

/// The output for `password` under the algorithm, the parameters and the salt of `like`.
fn derive(
    password: &[u8],
    like: &PasswordHash,
    buffer: &mut Vec<Block>,
) -> password_hash::Result<Output> {
    let algorithm = Algorithm::try_from(like.algorithm.as_str())?;
    let version = like.version.map(Version::try_from).transpose()?;
    let (params, salt) = (Params::try_from(like)?, like.salt.as_ref());
    let mut output = vec![0; params.output_len().unwrap_or(Params::DEFAULT_OUTPUT_LEN)];
    buffer.resize(params.block_count(), Block::new());
    Argon2::new(algorithm, version.unwrap_or_default(), params).hash_password_into_with_memory(
        password,
        salt.ok_or(HashError::SaltInvalid)?,
        &mut output,
        buffer,
    )?;
    Ok(Output::new(&output)?)
}

#[cfg(test)]
mod tests {
    use argon2::{PasswordHasher, PasswordVerifier};
    use croupier_game::PlayerId;
    use croupier_server::fair::Claimant;
    use futures::stream::FuturesUnordered;
    use futures::{StreamExt, poll};

    use super::*;

    fn from(player: u64, text: &str) -> Password {
        Password::offered(text, Claimant::Player(PlayerId::person(player)))
    }

    #[tokio::test]
    async fn hashes_are_the_library_s_own_and_share_one_buffer() {
        let (hasher, right) = (Hasher::default(), from(1, "right"));
        let ours = hasher.hash(&right).await.unwrap();
        let library = Argon2::default();
        library.verify_password(b"right", ours.as_str()).unwrap();
        let theirs = library.hash_password_with_salt(b"right", &[7; 16]).unwrap();
        let theirs = Some(theirs.to_string());
        for (password, expected) in [(from(1, "wrong"), false), (right, true)] {
            let verdict = hasher.verify(&password, theirs.as_deref()).await;
            assert_eq!(verdict.unwrap(), expected);
        }
        assert_eq!(hasher.buffers.lock().len(), 1);
    }

    #[tokio::test]
    async fn a_flood_of_passwords_neither_shuts_out_nor_holds_up_another() {
        let (hasher, greedy) = (Hasher::default(), from(1, "guess"));
        let mut flood: Vec<_> = (0..200).map(|_| Box::pin(hasher.hash(&greedy))).collect();
        let mut waiting = FuturesUnordered::new();
        for mut hashing in flood.drain(..) {
            if poll!(tokio::task::unconstrained(&mut hashing)).is_pending() {
                waiting.push(hashing);
            }
        }
        let (bystander, queued) = (from(2, "right"), waiting.len());
        tokio::select! {
            hash = hasher.hash(&bystander) => drop(hash.unwrap()),
            _ = waiting.by_ref().take(queued / 2).count() => panic!("the flood went first"),
        }
        assert!(hasher.buffers.lock().len() <= MAX_THREADS + 1);
    }
}
