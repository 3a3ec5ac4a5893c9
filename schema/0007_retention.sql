-- When retention took the run's chunks and readings, and the version of the analysis that made its
-- summary, which can never be made again. Both are NULL while it has its samples.
ALTER TABLE runs ADD COLUMN samples_dropped_at_ns INTEGER;
ALTER TABLE runs ADD COLUMN frozen_analysis INTEGER;

CREATE INDEX runs_by_age ON runs (samples_dropped_at_ns IS NULL, received_at_ns) WHERE pinned = 0;

-- So such a summary stays current, whatever else happens to the run or to the analysis.
CREATE TRIGGER freeze_summary AFTER UPDATE OF revision, summary_revision ON runs
WHEN new.samples_dropped_at_ns NOTNULL AND new.summary_revision != new.revision BEGIN
    UPDATE runs SET summary_revision = revision WHERE id = new.id;
END;

-- Runs whose samples count as dropped, and are still being removed a few at a time.
CREATE TABLE removals (
    run INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    series INTEGER NOT NULL DEFAULT 0 -- those before this one are done
);
