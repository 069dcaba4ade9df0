ALTER TABLE players ADD COLUMN profile TEXT NOT NULL DEFAULT '';  -- a Profile message, in hexadecimal
ALTER TABLE players ADD COLUMN muted_until BIGINT NOT NULL DEFAULT 0;

CREATE TABLE blocks (
    blocker_id BIGINT NOT NULL,
    blocked_id BIGINT NOT NULL,
    PRIMARY KEY (blocker_id, blocked_id)
);
CREATE INDEX blocks_by_blocked ON blocks (blocked_id);

CREATE TABLE abuse_reports (
    id          TEXT PRIMARY KEY,
    reporter_id BIGINT NOT NULL,
    player_id   BIGINT NOT NULL,
    kind        BIGINT NOT NULL,            -- an AbuseKind
    comment     TEXT NOT NULL,
    quote       TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    resolved    BIGINT NOT NULL DEFAULT 0,
    resolved_at BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX abuse_reports_by_time ON abuse_reports (resolved, created_at, id);
CREATE INDEX abuse_reports_by_reporter ON abuse_reports (reporter_id);

-- One row.
CREATE TABLE chat_switch (enabled BIGINT NOT NULL);
INSERT INTO chat_switch VALUES (1);
