-- A record holds every card of its hand. It is redacted for each viewer as it is read.
CREATE TABLE hands (
    id TEXT PRIMARY KEY,
    table_id TEXT NOT NULL,
    revision BIGINT NOT NULL,
    format BIGINT NOT NULL,
    record BYTEA NOT NULL
);

CREATE TABLE hand_players (
    player_id BIGINT NOT NULL,
    started_at BIGINT NOT NULL,
    hand_id TEXT NOT NULL REFERENCES hands,
    PRIMARY KEY (player_id, started_at, hand_id)
);
