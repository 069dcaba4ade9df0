-- Times are milliseconds since the Unix epoch. Seeds and hashes are in hexadecimal.

-- Every machine that was ever on offer, so that its spins can always be settled and checked.
CREATE TABLE slot_machines (
    id         TEXT NOT NULL,
    version    TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (id, version)
);

-- Whatever changes a player's spins or seeds locks their row first.
CREATE TABLE slot_players (
    id            BIGINT PRIMARY KEY,
    seed          TEXT NOT NULL,              -- the one in use
    first_spin    BIGINT NOT NULL DEFAULT 0,  -- the number of that seed's first spin
    next_spin     BIGINT NOT NULL DEFAULT 0,
    pending       BIGINT NOT NULL DEFAULT 0,
    session_start BIGINT NOT NULL DEFAULT 0,
    session_end   BIGINT NOT NULL DEFAULT 0,  -- the time of the latest settled spin
    session_net   BIGINT NOT NULL DEFAULT 0
);

-- Seeds that are no longer in use.
CREATE TABLE slot_seeds (
    player_id   BIGINT NOT NULL,
    commitment  TEXT NOT NULL,
    seed        TEXT NOT NULL,
    first_spin  BIGINT NOT NULL,
    next_spin   BIGINT NOT NULL,
    request_key TEXT UNIQUE,
    revealed    BIGINT NOT NULL,              -- 1 once none of its spins is pending
    PRIMARY KEY (player_id, commitment)
);

CREATE TABLE slot_spins (
    player_id   BIGINT NOT NULL,
    number      BIGINT NOT NULL,              -- from 0 for each player, with no gaps
    id          TEXT NOT NULL,
    request_key TEXT UNIQUE,
    machine_id  TEXT NOT NULL,
    version     TEXT NOT NULL,
    commitment  TEXT NOT NULL,
    counter     BIGINT NOT NULL,
    player_seed TEXT NOT NULL,
    symbols     TEXT NOT NULL,                -- a byte for each reel; secret until settled
    scripted    BIGINT NOT NULL,              -- 1 if a sandbox chose them
    created_at  BIGINT NOT NULL,
    state       BIGINT NOT NULL DEFAULT 1,    -- a SpinState
    refusal     TEXT NOT NULL DEFAULT '',
    message     TEXT NOT NULL DEFAULT '',
    parameters  TEXT NOT NULL DEFAULT '{}',   -- of the refusal, as JSON
    balance     BIGINT NOT NULL DEFAULT 0,
    session_net BIGINT NOT NULL DEFAULT 0,
    session_ms  BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (player_id, number)
);
CREATE INDEX pending_slot_spins ON slot_spins (created_at) WHERE state = 1;
