-- A commit may be whole or abbreviated, so it is looked up by its shortest abbreviation.
CREATE INDEX runs_by_commit
    ON runs (lower(substr("commit", 1, 7)), project, benchmark, device, listed_at_ns);

-- A name alone is tried as a branch and as a variant, which must not read every run.
CREATE INDEX runs_by_branch ON runs (branch, listed_at_ns);
CREATE INDEX runs_by_variant ON runs (variant, listed_at_ns);
CREATE INDEX runs_by_pin ON runs (pinned, listed_at_ns);

-- The run that each Idempotency-Key made. A receipt is written before its run, so it names the run
-- by uid, and counts only while that run exists and is not importing.
CREATE TABLE receipts (
    key TEXT PRIMARY KEY,
    fingerprint BLOB NOT NULL, -- BLAKE2b of the fields and the file
    run_uid TEXT NOT NULL UNIQUE
) WITHOUT ROWID;

CREATE TRIGGER forget_receipt AFTER DELETE ON runs BEGIN
    DELETE FROM receipts WHERE run_uid = old.uid;
END;
