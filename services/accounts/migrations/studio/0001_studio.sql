-- This series runs after the accounts one. Replicas of the first release insert rows without the
-- columns that it adds. PostgreSQL then fills in their defaults; SQLite refuses.

-- No secret is stored.
CREATE TABLE named_keys (
    name       TEXT PRIMARY KEY,
    hash       BYTEA NOT NULL UNIQUE,
    scopes     BIGINT NOT NULL,            -- a bit for each Scope, by its number
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);

ALTER TABLE admin_actions ADD COLUMN key_name TEXT NOT NULL DEFAULT '';  -- empty for the internal secret
ALTER TABLE admin_actions ADD COLUMN subject TEXT NOT NULL DEFAULT '';

-- A row has the events of one transaction. It gets its place in the feed after it has committed.
CREATE TABLE events (
    id         BIGSERIAL PRIMARY KEY,
    place      BIGINT UNIQUE,
    created_at BIGINT NOT NULL,
    body       BYTEA NOT NULL              -- a WatchEventsResponse that has only events
);
CREATE INDEX events_without_place ON events (id) WHERE place IS NULL;

-- One row. Its lock makes places commit in order.
CREATE TABLE event_head (last_place BIGINT NOT NULL, pruned_through BIGINT NOT NULL);
INSERT INTO event_head VALUES (0, 0);

-- The part of a player's winnings that counts on ranked boards. The day is 0 until some does.
ALTER TABLE winnings ADD COLUMN ranked_day BIGINT NOT NULL DEFAULT 0;
ALTER TABLE winnings ADD COLUMN ranked_day_net BIGINT NOT NULL DEFAULT 0;
ALTER TABLE winnings ADD COLUMN ranked_week BIGINT NOT NULL DEFAULT 0;
ALTER TABLE winnings ADD COLUMN ranked_week_net BIGINT NOT NULL DEFAULT 0;
ALTER TABLE winnings ADD COLUMN ranked_total BIGINT NOT NULL DEFAULT 0;
-- A hand's rake is added to the row of the person who did best in it, so the house needs no row.
ALTER TABLE winnings ADD COLUMN rake BIGINT NOT NULL DEFAULT 0;

ALTER TABLE play_days ADD COLUMN ranked_net BIGINT;  -- null if no round was ranked
ALTER TABLE play_days ADD COLUMN from_bots BIGINT NOT NULL DEFAULT 0;
CREATE INDEX play_days_by_day ON play_days (day);

-- The days and weeks whose standings have been worked out, and those standings.
CREATE TABLE past_periods (
    first_day BIGINT NOT NULL,
    days      BIGINT NOT NULL,
    PRIMARY KEY (first_day, days)
);
CREATE TABLE past_standings (
    first_day BIGINT NOT NULL,
    days      BIGINT NOT NULL,
    game      TEXT NOT NULL,
    ranked    BIGINT NOT NULL,
    place     BIGINT NOT NULL,
    player_id BIGINT NOT NULL,
    score     BIGINT NOT NULL,
    PRIMARY KEY (first_day, days, game, ranked, place)
);

CREATE TABLE poker_statistics (
    player_id      BIGINT PRIMARY KEY,
    hands          BIGINT NOT NULL,
    hands_won      BIGINT NOT NULL,
    entered_pot    BIGINT NOT NULL,
    raised_preflop BIGINT NOT NULL,
    showdowns      BIGINT NOT NULL,
    showdowns_won  BIGINT NOT NULL,
    biggest_pot    BIGINT NOT NULL,
    best_strength  BIGINT NOT NULL,        -- -1 until a hand is shown down
    best_hand      TEXT NOT NULL           -- a HandRank message, in hexadecimal
);

CREATE TABLE renames (player_id BIGINT PRIMARY KEY, renamed_at BIGINT NOT NULL);

-- A row for each side. A request to someone who blocks its sender has only the sender's.
CREATE TABLE friends (
    player_id  BIGINT NOT NULL,
    friend_id  BIGINT NOT NULL,
    state      BIGINT NOT NULL,            -- a FriendState, as the player sees it
    updated_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, friend_id)
);
CREATE INDEX friends_by_friend ON friends (friend_id);

CREATE TABLE invitations (
    player_id   BIGINT NOT NULL,
    sender_id   BIGINT NOT NULL,
    id          TEXT NOT NULL,
    game        TEXT NOT NULL,
    venue_id    TEXT NOT NULL,
    invite_code TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    dismissed   BIGINT NOT NULL,
    PRIMARY KEY (player_id, sender_id)
);
CREATE INDEX invitations_by_sender ON invitations (sender_id);
CREATE INDEX invitations_by_time ON invitations (created_at);

-- The players who let their friends see where they are.
CREATE TABLE presence_sharers (player_id BIGINT PRIMARY KEY);

-- Who is connected to which replica. A replica's players count for as long as it renews its lease.
CREATE TABLE online_leases (id TEXT PRIMARY KEY, expires_at BIGINT NOT NULL);
CREATE TABLE online_players (
    player_id BIGINT NOT NULL,
    lease_id  TEXT NOT NULL,
    PRIMARY KEY (player_id, lease_id)
);

CREATE INDEX identities_by_subject ON identities (subject);
