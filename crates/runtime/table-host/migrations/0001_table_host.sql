-- The table that a quick join has been sent to, so that each retry goes there too.
CREATE TABLE quick_joins (
    game       TEXT NOT NULL,
    player_id  BIGINT NOT NULL,
    request_id TEXT NOT NULL,
    table_id   TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (game, player_id, request_id)
);
CREATE INDEX quick_joins_by_time ON quick_joins (expires_at);

-- Each version of a game's house tables that a replica has had. Of those that a replica still
-- holds, the one written last is in force.
CREATE TABLE house_versions (
    game       TEXT NOT NULL,
    digest     TEXT NOT NULL,
    written_at BIGINT NOT NULL,
    held_until BIGINT NOT NULL,
    PRIMARY KEY (game, digest)
);
