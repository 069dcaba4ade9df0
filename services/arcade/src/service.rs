//! What the handlers of one replica share.

use std::collections::BTreeMap;
use std::sync::Arc;

use croupier_game::PlayerId;
use croupier_hosting::Attendance;
use croupier_rooms::Rooms;
use croupier_server::rate::RateLimiter;
use tokio::sync::Mutex;

use crate::catalog::Catalog;
use crate::host::ArcadeHost;
use crate::match_index::MatchIndex;

pub(crate) struct Arcade {
    pub rooms: Arc<Rooms<ArcadeHost>>,
    pub index: MatchIndex,
    pub catalog: Catalog,
    /// By game. A replica's own quick matches take turns, rather than race for the same seat.
    pub queues: BTreeMap<String, Mutex<()>>,
    pub openings: RateLimiter<PlayerId>,
    pub exhibitions: RateLimiter<PlayerId>,
    pub hints: RateLimiter<PlayerId>,
    pub attendance: Attendance,
}
