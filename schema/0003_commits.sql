-- Where a run's commit stands among others. The time is RFC 3339 in UTC.
ALTER TABLE runs ADD COLUMN parent_commit TEXT;
ALTER TABLE runs ADD COLUMN committed_at TEXT;

-- The text of the samegear.json that the run is judged by.
ALTER TABLE runs ADD COLUMN config TEXT;
