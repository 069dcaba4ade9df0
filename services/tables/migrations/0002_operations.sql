ALTER TABLE hands ADD COLUMN started_at BIGINT NOT NULL DEFAULT 0;
CREATE INDEX hands_by_time ON hands (started_at);
CREATE INDEX hand_players_by_hand ON hand_players (hand_id);

-- Has its one row during maintenance. It is not in Redis, so that it outlasts work on Redis.
CREATE TABLE table_maintenance (
    id      BIGINT PRIMARY KEY CHECK (id = 1),
    message TEXT NOT NULL,
    ends_at BIGINT
);
