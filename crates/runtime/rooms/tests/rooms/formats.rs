//! Each room has its own format number, so old and new replicas share what both can read.

use std::sync::Arc;

use bytes::Bytes;
use croupier_rooms::store::MemoryStore;
use croupier_rooms::{ApplyError, Environment, Error, Host, Room, RoomId, Rooms, Store};

use crate::counter::{Command, Counter, replica};

/// The next release of the counter. It counts from 10, and a count above 10 needs format 2.
struct NextHost;

impl Host for NextHost {
    type Game = Counter;
    const FORMAT: u16 = 2;

    fn format(game: &Counter) -> u16 {
        match game.count {
            ..=10 => 1,
            11 => 2,
            // A mistake, which must not be stored.
            _ => 3,
        }
    }

    fn upgrade(game: &mut Counter, found: u16) {
        assert_eq!(found, 1);
        game.count = game.count.max(10);
    }

    fn encode(&self, event: String) -> Bytes {
        event.into()
    }

    fn listing(&self, id: &RoomId, _: &Counter) -> Vec<u8> {
        id.as_str().into()
    }

    fn is_over(&self, game: &Counter) -> bool {
        game.over
    }
}

#[tokio::test]
async fn a_room_is_upgraded_when_read_and_keeps_its_format_until_it_needs_a_newer_one() {
    let store: Arc<dyn Store> = Arc::new(MemoryStore::default());
    let (old, id) = (replica(&store), RoomId::from_bits(1));
    let new = Rooms::new(NextHost, Arc::clone(&store), Environment::system());
    old.create(&id, Counter::default()).await.unwrap();
    let stored = async || {
        let room = Room::read::<NextHost>(&*store, &id).await.unwrap();
        (room.format(), room.game.count)
    };
    assert_eq!(stored().await, (1, 10));
    assert_eq!(old.read(&id).await.unwrap().game.count, 0);

    new.apply(&id, None, Command::Ship(false)).await.unwrap();
    assert_eq!(old.read(&id).await.unwrap().game.count, 10);

    new.apply(&id, None, Command::Add).await.unwrap();
    assert_eq!(stored().await, (2, 11));
    assert!(matches!(
        old.read(&id).await,
        Err(Error::NewerFormat { found: 2, .. })
    ));

    assert!(matches!(
        new.apply(&id, None, Command::Add).await,
        Err(ApplyError::Failed(Error::NewerFormat { found: 3, .. }))
    ));
    assert_eq!(stored().await, (2, 11));
}
