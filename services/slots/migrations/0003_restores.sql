-- One row. `epoch` rises whenever the database may have lost commits, as in a restore.
CREATE TABLE slot_epoch (
    epoch  BIGINT NOT NULL,
    origin TEXT NOT NULL  -- which copy of the database this was last seen in
);
INSERT INTO slot_epoch VALUES (0, '');

-- The epoch in which the seed in use was made.
ALTER TABLE slot_players ADD COLUMN epoch BIGINT NOT NULL DEFAULT 0;

-- The bits of the expected net that the ledger is told; null if the release before recorded the spin.
ALTER TABLE slot_spins ADD COLUMN expected_bits BIGINT;
