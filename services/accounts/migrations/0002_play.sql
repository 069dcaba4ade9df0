-- The limits that a player has set, as JSON; empty if they never have.
ALTER TABLE players ADD COLUMN limits TEXT NOT NULL DEFAULT '';

-- Recent changes to limits, so that a late retry cannot undo a later change.
CREATE TABLE limit_requests (
    player_id  BIGINT NOT NULL,
    request_id TEXT NOT NULL,
    contents   TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, request_id)
);

-- Each player's play, summed by game and by UTC day since the epoch.
CREATE TABLE play_days (
    player_id BIGINT NOT NULL,
    day       BIGINT NOT NULL,
    game      TEXT NOT NULL,
    rounds    BIGINT NOT NULL,
    staked    BIGINT NOT NULL,
    net       BIGINT NOT NULL,
    expected  DOUBLE PRECISION,             -- the net that the odds gave; null if the game has none
    played_ms BIGINT NOT NULL,
    last_at   BIGINT NOT NULL,
    PRIMARY KEY (player_id, day, game)
);

INSERT INTO play_days
SELECT player_id, created_at / 86400000, game, COUNT(*),
       SUM(CASE WHEN wallet_change + stake_change < 0 THEN -wallet_change - stake_change ELSE 0 END),
       SUM(wallet_change + stake_change), NULL, 0, MAX(created_at)
FROM entries JOIN transfers ON transfers.id = transfer_id
WHERE game <> ''
GROUP BY player_id, created_at / 86400000, game;
