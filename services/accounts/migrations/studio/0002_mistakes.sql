-- How much higher `expected` would have been with the best decisions; null if there was no mistake.
ALTER TABLE play_days ADD COLUMN mistakes_cost DOUBLE PRECISION;
