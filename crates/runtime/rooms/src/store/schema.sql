CREATE TABLE rooms (
    id TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    wake_at INTEGER,
    listing BLOB NOT NULL,
    state BLOB NOT NULL
);
CREATE INDEX rooms_by_wake ON rooms (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX rooms_by_listing ON rooms (listing);

CREATE TABLE room_log (
    room_id TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    sequence INTEGER NOT NULL,
    record BLOB NOT NULL,
    PRIMARY KEY (room_id, sequence)
) WITHOUT ROWID;

PRAGMA user_version = 1;
