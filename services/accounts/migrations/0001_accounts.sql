-- Times are milliseconds since the Unix epoch. Flags are 0 or 1.

-- Whatever changes a player's chips, stakes or sessions locks their row first.
CREATE TABLE players (
    id         BIGINT PRIMARY KEY,
    name       TEXT NOT NULL,
    name_key   TEXT UNIQUE,                -- the folded name; null for guests and the deleted
    state      BIGINT NOT NULL,            -- a PlayerState
    generation BIGINT NOT NULL DEFAULT 0,  -- access tokens of an earlier one are revoked
    created_at BIGINT NOT NULL,
    wallet     BIGINT NOT NULL DEFAULT 0,
    at_tables  BIGINT NOT NULL DEFAULT 0,
    last_entry BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE passwords (
    player_id BIGINT PRIMARY KEY REFERENCES players,
    hash      TEXT NOT NULL
);

CREATE TABLE password_resets (
    player_id  BIGINT PRIMARY KEY REFERENCES players,
    code_hash  TEXT NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL
);

CREATE TABLE identities (
    issuer    TEXT NOT NULL,
    subject   TEXT NOT NULL,
    player_id BIGINT NOT NULL REFERENCES players,
    PRIMARY KEY (issuer, subject),
    UNIQUE (player_id, issuer)
);

-- No token is stored: a refresh token is a MAC of the session's id and rotation.
CREATE TABLE sessions (
    id           TEXT PRIMARY KEY,
    player_id    BIGINT NOT NULL REFERENCES players,
    rotation     BIGINT NOT NULL,
    request_key  TEXT UNIQUE,
    created_at   BIGINT NOT NULL,
    refreshed_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_player ON sessions (player_id);

-- No private key is stored: each is derived from its id and the accounts secret.
CREATE TABLE signing_keys (
    id         TEXT PRIMARY KEY,
    public_key BYTEA NOT NULL,
    active_at  BIGINT NOT NULL
);

CREATE TABLE revocations (
    sequence         BIGINT PRIMARY KEY,
    player_id        BIGINT NOT NULL,
    session_id       TEXT,
    below_generation BIGINT,
    expires_at       BIGINT NOT NULL
);

-- One row. Its lock makes revocations commit in order, and lets one replica rotate keys.
CREATE TABLE access_head (sequence BIGINT NOT NULL);
INSERT INTO access_head VALUES (0);

CREATE TABLE admin_actions (
    id         TEXT PRIMARY KEY,
    kind       BIGINT NOT NULL,            -- an AdminActionKind
    player_id  BIGINT,
    amount     BIGINT NOT NULL,
    reason     TEXT NOT NULL,
    operator   TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX admin_actions_by_time ON admin_actions (created_at, id);
CREATE INDEX admin_actions_by_player ON admin_actions (player_id, created_at, id);

-- Append-only. The house's side of a transfer is a column here, so it has no row to fight over.
CREATE TABLE transfers (
    id          TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,             -- of the request; for a table's entry, the chain's hash
    kind        BIGINT NOT NULL,           -- an EntryKind
    game        TEXT NOT NULL,
    table_id    TEXT NOT NULL,
    reference   TEXT NOT NULL,
    house       BIGINT NOT NULL,
    refusal     TEXT NOT NULL,             -- empty if the chips moved
    result      BIGINT NOT NULL,           -- what the caller was told: a balance, or a limit
    created_at  BIGINT NOT NULL,
    seal        BIGINT NOT NULL            -- a hash of this row and its entries
);

-- Append-only: the players' sides of each transfer.
CREATE TABLE entries (
    player_id     BIGINT NOT NULL,
    number        BIGINT NOT NULL,
    transfer_id   TEXT NOT NULL,
    wallet_change BIGINT NOT NULL,
    stake_id      TEXT NOT NULL,           -- empty if only the wallet changed
    stake_change  BIGINT NOT NULL,
    wallet        BIGINT NOT NULL,
    at_tables     BIGINT NOT NULL,
    PRIMARY KEY (player_id, number)
);

CREATE TABLE stakes (
    id        TEXT PRIMARY KEY,
    table_id  TEXT NOT NULL,
    player_id BIGINT NOT NULL,
    balance   BIGINT NOT NULL,
    funded    BIGINT NOT NULL,
    open      BIGINT NOT NULL,
    evicted   BIGINT NOT NULL DEFAULT 0    -- its owner is banned or deleted
);
CREATE INDEX open_stakes_by_table ON stakes (table_id, id) WHERE open = 1;
CREATE INDEX open_stakes_by_player ON stakes (player_id) WHERE open = 1;
CREATE INDEX evicted_stakes ON stakes (player_id) WHERE open = 1 AND evicted = 1;

-- Whatever changes a table's stakes locks its row here first, and only then any players.
CREATE TABLE chains (
    table_id TEXT PRIMARY KEY,
    epoch    BIGINT NOT NULL,
    sequence BIGINT NOT NULL,
    hash     TEXT NOT NULL
);

-- Net winnings in the last day and week in which the player played, and in all.
CREATE TABLE winnings (
    player_id BIGINT NOT NULL,
    game      TEXT NOT NULL,
    day       BIGINT NOT NULL,
    day_net   BIGINT NOT NULL,
    week      BIGINT NOT NULL,
    week_net  BIGINT NOT NULL,
    total     BIGINT NOT NULL,
    PRIMARY KEY (player_id, game)
);

-- The players that each recent transaction touched, for every replica to follow.
CREATE TABLE player_changes (
    tx         BIGINT NOT NULL,
    players    TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX player_changes_by_tx ON player_changes (tx);
