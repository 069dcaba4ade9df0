//! Decides how much of the ledger a round of upkeep compares with the rooms.
//!
//! Every replica has the whole casino to check, so a quiet round takes one page, whatever the
//! casino's size. Any sign that the store has lost something makes the round take every page.

/// The outcome of comparing one page.
pub(crate) struct Checked<E> {
    /// Empty after the last page.
    pub next_page_token: String,
    pub found_loss: bool,
    /// Why some of its rooms could not be read. The other pages are checked all the same.
    pub failure: Option<E>,
}

#[derive(Default)]
pub(crate) struct Patrol {
    page_token: String,
    resumed_rooms: u64,
    /// Stays set until every page has been checked in one round.
    is_alarmed: bool,
}

impl Patrol {
    /// `resumed_rooms` counts the rooms that this replica has seen survive an interruption.
    pub async fn round<E, F: Future<Output = Result<Checked<E>, E>>>(
        &mut self,
        resumed_rooms: u64,
        mut check: impl FnMut(String) -> F,
    ) -> Result<(), E> {
        self.is_alarmed |= resumed_rooms != self.resumed_rooms;
        self.resumed_rooms = resumed_rooms;
        if !self.is_alarmed {
            let page = check(self.page_token.clone()).await?;
            (self.page_token, self.is_alarmed) = (page.next_page_token, page.found_loss);
            if let Some(failure) = page.failure.filter(|_| !self.is_alarmed) {
                return Err(failure);
            }
        }
        if self.is_alarmed {
            every_page(check).await?;
            self.is_alarmed = false;
        }
        Ok(())
    }
}

pub(crate) async fn every_page<E, F: Future<Output = Result<Checked<E>, E>>>(
    mut check: impl FnMut(String) -> F,
) -> Result<(), E> {
    let (mut token, mut failure) = (String::new(), None);
    loop {
        let page = check(token).await?;
        (token, failure) = (page.next_page_token, failure.or(page.failure));
        if token.is_empty() {
            return failure.map_or(Ok(()), Err);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::future::ready;

    use super::*;

    /// The pages that one round asks for. Each letter is a page: `.` in order, `L` with a loss,
    /// `S` with a room whose shard waits, and `E` an error.
    async fn asked(patrol: &mut Patrol, resumed_rooms: u64, pages: &str) -> Vec<usize> {
        let mut asked = Vec::new();
        let check = |token: String| {
            let page = token.parse().unwrap_or(0);
            asked.push(page);
            let next = (page + 1 < pages.len()).then(|| (page + 1).to_string());
            ready(match &pages[page..=page] {
                "E" => Err(()),
                kind => Ok(Checked {
                    next_page_token: next.unwrap_or_default(),
                    found_loss: kind == "L",
                    failure: (kind == "S").then_some(()),
                }),
            })
        };
        let _ = patrol.round(resumed_rooms, check).await;
        asked
    }

    #[tokio::test]
    async fn quiet_rounds_take_a_page_each_and_go_all_the_way_round() {
        let patrol = &mut Patrol::default();
        for page in [0, 1, 2, 0] {
            assert_eq!(asked(patrol, 0, "...").await, [page]);
        }
    }

    #[tokio::test]
    async fn a_loss_or_a_resumed_room_has_every_page_checked_once() {
        let patrol = &mut Patrol::default();
        assert_eq!(asked(patrol, 0, "L..").await, [0, 0, 1, 2]);
        assert_eq!(asked(patrol, 0, "...").await, [1]);
        assert_eq!(asked(patrol, 5, "...").await, [0, 1, 2]);
        assert_eq!(asked(patrol, 5, "...").await, [2]);
    }

    #[tokio::test]
    async fn a_shard_that_waits_holds_up_no_other_page() {
        let patrol = &mut Patrol::default();
        assert_eq!(asked(patrol, 0, "SSS").await, [0]);
        assert_eq!(asked(patrol, 0, "SSS").await, [1]);
        assert_eq!(asked(patrol, 5, "SSS").await, [0, 1, 2]);
        assert_eq!(asked(patrol, 5, "...").await, [0, 1, 2]);
        assert_eq!(asked(patrol, 5, "...").await, [2]);
    }

    #[tokio::test]
    async fn what_an_error_cuts_short_is_done_again() {
        let patrol = &mut Patrol::default();
        assert_eq!(asked(patrol, 0, "E..").await, [0]);
        assert_eq!(asked(patrol, 0, "LE.").await, [0, 0, 1]);
        assert_eq!(asked(patrol, 0, "...").await, [0, 1, 2]);
    }
}
