-- One game's archive; {rounds} and {players} stand for its own names of the two tables.
-- A record holds every secret of its round. It is redacted for each viewer as it is read.
CREATE TABLE {rounds} (
    id         TEXT PRIMARY KEY,
    table_id   TEXT NOT NULL,
    revision   BIGINT NOT NULL,
    format     BIGINT NOT NULL,
    record     BYTEA NOT NULL,
    started_at BIGINT NOT NULL
);
CREATE INDEX {rounds}_by_time ON {rounds} (started_at);

CREATE TABLE {players} (
    player_id  BIGINT NOT NULL,
    started_at BIGINT NOT NULL,
    hand_id    TEXT NOT NULL REFERENCES {rounds},
    PRIMARY KEY (player_id, started_at, hand_id)
);
CREATE INDEX {players}_by_round ON {players} (hand_id);
