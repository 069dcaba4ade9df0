use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Range;

use bytes::Bytes;
use croupier_game::Timestamp;
use croupier_rooms::store::{Commit, Listings, StoreError, Stored, Topic};
use croupier_rooms::{RoomId, Version};
use futures::FutureExt;

use super::*;
use crate::directory;

thread_local! {
    /// How many rows filters have looked at.
    static EXAMINED: Cell<usize> = const { Cell::new(0) };
}

/// The rooms numbered from `from`, whose row is at least `least`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Wanted {
    from: u32,
    least: u32,
}

impl Filter for Wanted {
    type Row = u32;

    fn scope(&self) -> String {
        format!("{} {}", self.from, self.least)
    }

    fn keys(&self) -> Range<String> {
        key(self.from)..keys_under(SECTION).end
    }

    fn passes(&self, row: &u32) -> bool {
        EXAMINED.set(EXAMINED.get() + 1);
        *row >= self.least
    }
}

fn key(room: u32) -> String {
    format!("{SECTION}{room:04}")
}

#[derive(Default)]
struct Shard {
    rows: BTreeMap<u32, u32>,
    revision: u64,
    is_down: bool,
    asked: usize,
    scanned: usize,
}

/// Even rooms in one shard, and odd rooms in the other.
#[derive(Default)]
struct Directory([Mutex<Shard>; 2]);

impl Directory {
    /// Rooms whose row is their number.
    fn of(count: u32) -> (Arc<Self>, Lobby<Wanted>) {
        let directory = Arc::new(Self::default());
        (0..count).for_each(|room| directory.set(room, Some(room)));
        (directory.clone(), Lobby::new(directory))
    }

    fn set(&self, room: u32, row: Option<u32>) {
        let mut shard = self.0[room as usize % 2].lock();
        shard.rows.remove(&room);
        shard.rows.extend(row.map(|row| (room, row)));
        shard.revision += 1;
    }

    fn scans(&self) -> [usize; 2] {
        self.0.each_ref().map(|shard| shard.lock().scanned)
    }
}

type Answer<T> = Result<T, StoreError>;

fn unused<T>() -> Answer<T> {
    panic!("the lobby reads only the directory, by shard")
}

#[tonic::async_trait]
impl Store for Directory {
    fn shard_count(&self) -> u32 {
        2
    }

    async fn list_shard(
        &self,
        shard: u32,
        _: &str,
        _: usize,
        known: Option<u64>,
    ) -> Answer<Option<Listings>> {
        let answer = {
            let mut shard = self.0[shard as usize].lock();
            shard.asked += 1;
            if shard.is_down {
                return Err(StoreError("down".into()));
            }
            let revision = Some(shard.revision);
            (revision != known).then(|| {
                shard.scanned += 1;
                let rows = shard.rows.iter();
                let entries = rows.map(|(room, row)| directory::listing(&key(*room), row));
                let entries = entries.collect();
                Listings { entries, revision }
            })
        };
        sleep(Duration::from_millis(10)).await;
        Ok(answer)
    }

    async fn head(&self, _: &RoomId) -> Answer<Option<Version>> {
        unused()
    }
    async fn load(&self, _: &RoomId) -> Answer<Option<Stored>> {
        unused()
    }
    async fn commit(&self, _: &RoomId, _: &Commit) -> Answer<bool> {
        unused()
    }
    async fn remove(&self, _: &RoomId, _: Option<Version>) -> Answer<bool> {
        unused()
    }
    async fn log(&self, _: &RoomId, _: u64) -> Answer<Vec<Bytes>> {
        unused()
    }
    async fn claim_due(&self, _: Timestamp, _: Timestamp, _: usize) -> Answer<Vec<RoomId>> {
        unused()
    }
    async fn list(&self, _: &[u8], _: usize) -> Answer<Vec<Vec<u8>>> {
        unused()
    }
    async fn publish(&self, _: &Topic, _: Bytes) -> Answer<()> {
        unused()
    }
    async fn subscribe(&self, _: &Topic) -> Answer<BoxStream<'static, Bytes>> {
        unused()
    }
}

async fn listed(lobby: &Lobby<Wanted>) -> Result<Vec<u32>, Status> {
    Ok(lobby.page(&Wanted::default(), 50, "").await?.rows())
}

#[tokio::test(start_paused = true)]
async fn pages_follow_each_other_and_a_forged_token_stays_inside_its_filter() {
    let (_, lobby) = Directory::of(7);
    let filter = Wanted { from: 3, least: 0 };
    let first = lobby.page(&filter, 2, "").await.unwrap();
    let token = first.next_page_token();
    let last = lobby.page(&filter, 2, &token).await.unwrap();
    assert_eq!([first.rows(), last.rows()], [[3, 4], [5, 6]]);
    assert_eq!(last.next_page_token(), "");

    assert!(lobby.page(&Wanted::default(), 2, &token).await.is_err());
    for (after, expected) in [("A", &[3, 4][..]), ("Z", &[])] {
        let forged = paging::token(&filter.scope(), &after);
        let page = lobby.page(&filter, 2, &forged).await.unwrap();
        assert_eq!(page.rows(), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn a_page_has_a_commit_that_came_after_the_refresh_in_flight_began() {
    let (directory, lobby) = Directory::of(1);
    let later = async {
        sleep(Duration::from_millis(5)).await;
        directory.set(1, Some(1));
        listed(&lobby).await
    };
    let (early, later) = tokio::join!(listed(&lobby), later);
    assert_eq!((early.unwrap(), later.unwrap()), (vec![0], vec![0, 1]));
}

#[tokio::test(start_paused = true)]
async fn a_crowd_shares_one_scan_and_filters_see_only_changes() {
    let (directory, lobby) = Directory::of(3_000);
    let nothing = |number: u32| Wanted {
        from: 0,
        least: 9_000 + number % 64,
    };
    let streams = join_all((0..1_500).map(|number| lobby.watch(nothing(number)))).await;
    let mut streams: Vec<_> = streams.into_iter().map(Result::unwrap).collect();
    for stream in &mut streams {
        assert_eq!(stream.next().await.unwrap().page().rows(), [0; 0]);
    }
    assert_eq!(directory.0[0].lock().asked, 1);
    join_all((0..1_500).map(|_| listed(&lobby))).await;
    assert_eq!(directory.0[0].lock().asked, 3);

    EXAMINED.set(0);
    sleep(60 * FOLLOW_INTERVAL).await;
    assert_eq!((directory.scans(), EXAMINED.get()), ([1, 1], 0));

    directory.set(7, Some(8));
    sleep(2 * FOLLOW_INTERVAL).await;
    assert_eq!((directory.scans(), EXAMINED.get()), ([1, 2], 2 * 64));

    directory.set(2_999, Some(9_000));
    sleep(2 * FOLLOW_INTERVAL).await;
    let told = streams.iter_mut().filter_map(|stream| {
        let next = tokio::task::unconstrained(stream.next());
        next.now_or_never()?
    });
    let told: Vec<_> = told.collect();
    assert_eq!(told.len(), 1_500_usize.div_ceil(64));
    assert!(told.iter().all(|head| Arc::ptr_eq(head, &told[0])));
    assert_eq!(told[0].page().rows(), [9_000]);
}

#[tokio::test(start_paused = true)]
async fn a_stream_follows_its_page_and_the_last_to_leave_ends_the_work() {
    let (directory, lobby) = Directory::of(101);
    for _ in 0..2 {
        let mut stream = lobby.watch(Wanted::default()).await.unwrap();
        let mut next = async || {
            let head = stream.next().await.unwrap();
            (
                head.page().rows()[0],
                !head.page().next_page_token().is_empty(),
            )
        };
        assert_eq!(next().await, (0, true));
        directory.set(0, None);
        assert_eq!(next().await, (1, false));
        directory.set(0, Some(0));
        assert_eq!(next().await, (0, true));
        drop(stream);

        sleep(2 * FOLLOW_INTERVAL).await;
        let asked = directory.0[0].lock().asked;
        sleep(60 * FOLLOW_INTERVAL).await;
        assert_eq!(directory.0[0].lock().asked, asked);
    }
}

#[tokio::test(start_paused = true)]
async fn a_shard_that_stays_down_takes_only_its_own_rows() {
    let (directory, lobby) = Directory::of(4);
    let set_down = |shard: usize, is_down| directory.0[shard].lock().is_down = is_down;
    assert_eq!(listed(&lobby).await.unwrap(), [0, 1, 2, 3]);
    set_down(1, true);
    assert_eq!(listed(&lobby).await.unwrap(), [0, 1, 2, 3]);
    sleep(Duration::from_secs(2)).await;
    assert_eq!(listed(&lobby).await.unwrap(), [0, 2]);

    set_down(0, true);
    let refusal = listed(&lobby).await.unwrap_err();
    assert_eq!(refusal.code(), tonic::Code::Unavailable);
    set_down(0, false);
    set_down(1, false);
    assert_eq!(listed(&lobby).await.unwrap(), [0, 1, 2, 3]);
}
