-- The catalog lets lists, searches, histories and metrics find runs without reading them all. All
-- of it is derived: triggers queue each run that changes, and daemon/store/catalog.c files the queue
-- in the same transaction.
CREATE TABLE unfiled (run INTEGER PRIMARY KEY);

CREATE TRIGGER unfile_new_run AFTER INSERT ON runs BEGIN
    INSERT OR IGNORE INTO unfiled VALUES (new.id);
END;
CREATE TRIGGER unfile_deleted_run AFTER DELETE ON runs BEGIN
    INSERT OR IGNORE INTO unfiled VALUES (old.id);
END;
-- Not for a batch of samples, nor when a new analysis outdates every summary at once.
CREATE TRIGGER unfile_changed_run AFTER UPDATE ON runs
WHEN new.status != old.status OR new.listed_at_ns != old.listed_at_ns
    OR (new.revision = old.revision AND new.summary_revision >= old.summary_revision) BEGIN
    INSERT OR IGNORE INTO unfiled VALUES (new.id);
END;
CREATE TRIGGER unfile_new_tag AFTER INSERT ON tags BEGIN
    INSERT OR IGNORE INTO unfiled VALUES (new.run);
END;
CREATE TRIGGER unfile_deleted_tag AFTER DELETE ON tags BEGIN
    INSERT OR IGNORE INTO unfiled VALUES (old.run);
END;
CREATE TRIGGER unfile_new_condition AFTER INSERT ON conditions BEGIN
    INSERT OR IGNORE INTO unfiled VALUES (new.run);
END;
CREATE TRIGGER unfile_deleted_condition AFTER DELETE ON conditions BEGIN
    INSERT OR IGNORE INTO unfiled VALUES (old.run);
END;

-- Each run as it was last filed.
CREATE TABLE catalog (
    run INTEGER PRIMARY KEY,
    at_ns INTEGER NOT NULL, -- its listed_at_ns
    line TEXT NOT NULL, -- the next five, as one key
    project TEXT NOT NULL,
    benchmark TEXT NOT NULL,
    device INTEGER NOT NULL, -- 0 for runs that name none
    branch TEXT,
    variant TEXT,
    commit_key TEXT, -- NULL unless it belongs in a history
    commit_day REAL, -- a late run of an old commit counts as old
    result_timing TEXT, -- NULL unless it could be its line's latest result
    steady_state TEXT, -- the label of 98% of it; '' if there is none; NULL without a summary
    states TEXT NOT NULL, -- a JSON array of labels
    terms TEXT NOT NULL -- likewise, of its facets
);
CREATE INDEX catalog_by_time ON catalog (line, at_ns);
CREATE INDEX catalog_by_state
    ON catalog (project, benchmark, device, steady_state, at_ns, run, branch, variant);
CREATE INDEX catalog_by_commit ON catalog (line, commit_key) WHERE commit_key NOT NULL;
CREATE INDEX catalog_by_day ON catalog (line, commit_day) WHERE commit_key NOT NULL;

-- The runs that may match each filter, by time. A term is KEY=VALUE, cut short.
CREATE TABLE facets (
    term TEXT NOT NULL,
    at_ns INTEGER NOT NULL,
    run INTEGER NOT NULL,
    PRIMARY KEY (term, at_ns, run)
) WITHOUT ROWID;

-- A row's id is the run's time, with the run's id in its lowest 32 bits.
CREATE VIRTUAL TABLE search USING fts5 (words, tokenize = 'trigram', columnsize = 0);

-- What the catalog should hold.
CREATE VIEW catalog_source AS SELECT
    runs.id AS run,
    listed_at_ns AS at_ns,
    json_array(project, benchmark, coalesce(device, 0), branch, variant) AS line,
    project, benchmark, coalesce(device, 0) AS device, branch, variant,
    iif(status = 'complete' AND dirty IS NOT 'true', lower(substr("commit", 1, 7)), NULL)
        AS commit_key,
    coalesce(julianday(committed_at), julianday(listed_at_ns / 1e9, 'unixepoch')) AS commit_day,
    iif(status = 'complete' AND dirty IS NOT 'true' AND NOT interleaved, timing, NULL)
        AS result_timing,
    -- Stretches labelled "unknown" were told apart by their timings, so they are not one state.
    iif(status = 'recording' OR interleaved IS NULL, NULL, coalesce((
        SELECT label FROM states WHERE run = runs.id AND NOT interleaved
        GROUP BY label, (label = 'unknown') * number HAVING sum(share) >= 0.98), '')) AS steady_state,
    (SELECT json_group_array(DISTINCT label) FROM states WHERE run = runs.id) AS states,
    (SELECT json_group_array(DISTINCT substr(key || '=' || value, 1, 120)) FROM (
        SELECT key, value FROM json_each(json_object(
            'project', project, 'benchmark', benchmark, 'title', title, 'variant', variant,
            'branch', branch, 'commit', substr("commit", 1, 4), 'parent_commit', parent_commit,
            'committed_at', committed_at, 'dirty', dirty, 'timing', timing,
            'gpu', gpu_key, 'machine', machine_key, 'host', host, 'os', os, 'driver', driver,
            'api', api, 'browser', browser, 'status', status,
            'pinned', iif(pinned, 'true', NULL), 'device', coalesce(device, 'none'),
            'setup', coalesce(device, 'none') || ' ' || project || ' ' || benchmark))
        WHERE value NOT NULL
        UNION ALL SELECT 'tag', name FROM tags WHERE run = runs.id
        UNION ALL SELECT 'condition.' || name, value FROM conditions WHERE run = runs.id
        UNION ALL SELECT 'state', label FROM states WHERE run = runs.id)) AS terms,
    printf('%s %s %s %s %s %s %s %s %s %s %s', uid, project, benchmark, title, variant, branch,
        "commit", runs.gpu, runs.machine, notes,
        (SELECT group_concat(name, ' ') FROM tags WHERE run = runs.id)) AS words
FROM runs LEFT JOIN devices ON devices.id = device
    -- The summary of an earlier analysis serves until it is remade.
    LEFT JOIN summaries ON summaries.run = runs.id AND summary_revision IN (0, revision)
WHERE status != 'importing';

-- Tallies of the catalog, which the two triggers below keep.
CREATE TABLE device_benchmarks (
    device INTEGER NOT NULL,
    project TEXT NOT NULL,
    benchmark TEXT NOT NULL,
    runs INTEGER NOT NULL,
    PRIMARY KEY (device, project, benchmark)
) WITHOUT ROWID;

CREATE TABLE device_states (
    device INTEGER NOT NULL,
    label TEXT NOT NULL,
    runs INTEGER NOT NULL,
    PRIMARY KEY (device, label)
) WITHOUT ROWID;

CREATE TABLE history_lines (
    line TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    benchmark TEXT NOT NULL,
    device INTEGER NOT NULL,
    branch TEXT,
    variant TEXT,
    commits INTEGER NOT NULL,
    at_ns INTEGER NOT NULL, -- of its newest run
    rank INTEGER AS (2 * (coalesce(branch, '') IN ('main', 'master', 'trunk')) + (variant IS NULL))
);
CREATE INDEX history_lines_by_rank ON history_lines (rank, commits, at_ns);
CREATE INDEX history_lines_by_branch ON history_lines (coalesce(branch, 'none'));

CREATE TABLE latest_results (
    line TEXT NOT NULL,
    timing TEXT NOT NULL,
    project TEXT NOT NULL,
    branch TEXT,
    at_ns INTEGER NOT NULL,
    run INTEGER NOT NULL,
    PRIMARY KEY (line, timing)
);
CREATE INDEX latest_results_by_time ON latest_results (at_ns, run, project, branch);

CREATE TRIGGER tally_filed AFTER INSERT ON catalog BEGIN
    INSERT INTO device_benchmarks VALUES (new.device, new.project, new.benchmark, 1)
    ON CONFLICT DO UPDATE SET runs = runs + 1;

    INSERT INTO device_states SELECT new.device, value, 1 FROM json_each(new.states) WHERE true
    ON CONFLICT DO UPDATE SET runs = runs + 1;

    INSERT INTO history_lines
    SELECT new.line, new.project, new.benchmark, new.device, new.branch, new.variant, 1, new.at_ns
    WHERE new.commit_key NOT NULL
    ON CONFLICT DO UPDATE SET at_ns = max(at_ns, new.at_ns), commits = commits + NOT EXISTS (
        SELECT 1 FROM catalog WHERE line = new.line AND commit_key = new.commit_key
            AND run != new.run);

    INSERT INTO latest_results
    SELECT new.line, new.result_timing, new.project, new.branch, new.at_ns, new.run
    WHERE new.result_timing NOT NULL
    ON CONFLICT DO UPDATE SET at_ns = new.at_ns, run = new.run
    WHERE (new.at_ns, new.run) > (at_ns, run);
END;

CREATE TRIGGER tally_removed AFTER DELETE ON catalog BEGIN
    UPDATE device_benchmarks SET runs = runs - 1
    WHERE device = old.device AND project = old.project AND benchmark = old.benchmark;
    DELETE FROM device_benchmarks
    WHERE device = old.device AND project = old.project AND benchmark = old.benchmark AND runs = 0;

    UPDATE device_states SET runs = runs - 1
    WHERE device = old.device AND label IN (SELECT value FROM json_each(old.states));
    DELETE FROM device_states WHERE device = old.device AND runs = 0;

    UPDATE history_lines SET
        commits = commits - NOT EXISTS (
            SELECT 1 FROM catalog WHERE line = old.line AND commit_key = old.commit_key),
        at_ns = coalesce((SELECT at_ns FROM catalog INDEXED BY catalog_by_time
            WHERE line = old.line AND commit_key NOT NULL ORDER BY at_ns DESC LIMIT 1), 0)
    WHERE line = old.line AND old.commit_key NOT NULL;
    DELETE FROM history_lines WHERE line = old.line AND commits = 0;

    DELETE FROM latest_results WHERE line = old.line AND run = old.run;
    INSERT OR IGNORE INTO latest_results
    SELECT line, result_timing, project, branch, at_ns, run FROM catalog
    WHERE line = old.line AND result_timing = old.result_timing AND old.result_timing NOT NULL
    ORDER BY at_ns DESC, run DESC LIMIT 1;
END;
