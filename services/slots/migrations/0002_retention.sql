CREATE INDEX slot_spins_by_time ON slot_spins (created_at);
