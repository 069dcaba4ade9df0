-- This series runs before the other one, so that it can tell an empty database from one that the
-- first release has set up, even if that release has stored nothing in it yet.

-- One row.
CREATE TABLE controls (
    upgrade_finished    BIGINT NOT NULL,
    maintenance_message TEXT,               -- null while there is no maintenance
    maintenance_ends_at BIGINT,
    last_change         BIGINT NOT NULL DEFAULT 0  -- the row's lock makes account_changes commit in order
);
INSERT INTO controls (upgrade_finished)
SELECT CASE WHEN EXISTS (SELECT 1 FROM schema_versions WHERE service = 'accounts') THEN 0 ELSE 1 END;

-- The players who were lately renamed, banned or deleted.
CREATE TABLE account_changes (
    sequence   BIGINT PRIMARY KEY,
    player_id  BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);
