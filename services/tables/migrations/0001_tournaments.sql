-- `plan`, `status` and each `state` are JSON. The other columns repeat what queries need of them.
-- A row's `version` is that of the tournament when the row last changed, so that a replica reads
-- only what it has missed. Every write first locks the row in `tournaments`.
CREATE TABLE tournaments (
    id          TEXT PRIMARY KEY,
    format      BIGINT NOT NULL,
    version     BIGINT NOT NULL,
    plan        TEXT NOT NULL,
    status      TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    host_id     BIGINT,
    invite_code TEXT UNIQUE,
    -- Names the request, or the start in a series, that made it.
    origin      TEXT UNIQUE,
    -- Its series, while it takes entries before the start. A series has one such at a time.
    open_series TEXT UNIQUE,
    -- 0 until it ends, then 1; or 2 for one of a series that nobody ever entered.
    ended       BIGINT NOT NULL,
    sort_key    BIGINT NOT NULL,
    wake_at     BIGINT
);
CREATE INDEX tournaments_in_order ON tournaments (ended, sort_key, id);
CREATE INDEX tournaments_in_lobby ON tournaments (ended, sort_key, id) WHERE invite_code IS NULL;
CREATE INDEX tournaments_by_host ON tournaments (host_id) WHERE host_id IS NOT NULL;
CREATE INDEX tournaments_by_wake ON tournaments (wake_at) WHERE wake_at IS NOT NULL;

CREATE TABLE tournament_entries (
    tournament_id TEXT NOT NULL,
    id            BIGINT NOT NULL,
    version       BIGINT NOT NULL,
    state         TEXT NOT NULL,
    PRIMARY KEY (tournament_id, id)
);
CREATE INDEX tournament_entries_by_version ON tournament_entries (tournament_id, version);

CREATE TABLE tournament_tables (
    tournament_id TEXT NOT NULL,
    id            BIGINT NOT NULL,
    version       BIGINT NOT NULL,
    state         TEXT NOT NULL,
    PRIMARY KEY (tournament_id, id)
);
CREATE INDEX tournament_tables_by_version ON tournament_tables (tournament_id, version);

-- One for each time that a person has asked to enter.
CREATE TABLE tournament_payments (
    tournament_id TEXT NOT NULL,
    id            BIGINT NOT NULL,
    version       BIGINT NOT NULL,
    state         TEXT NOT NULL,
    player_id     BIGINT NOT NULL,
    name          TEXT NOT NULL,
    entered       BIGINT NOT NULL,
    closed        BIGINT NOT NULL,
    PRIMARY KEY (tournament_id, id)
);
CREATE INDEX tournament_payments_by_version ON tournament_payments (tournament_id, version);
CREATE INDEX tournament_payments_by_player ON tournament_payments (player_id, closed, tournament_id);
