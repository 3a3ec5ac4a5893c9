-- Runs, and all that belongs to them. Times ending in _at_ns are Unix time; other times count
-- from the run's start. The tables are for reading with any SQLite tool; only samegeard writes.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE devices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    gpu_key TEXT NOT NULL, -- the same for every spelling of one GPU
    machine_key TEXT NOT NULL,
    gpu TEXT, -- as first seen
    machine TEXT,
    UNIQUE (gpu_key, machine_key)
);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE, -- the id that users see
    -- An importing run is hidden, and is deleted unless it ends.
    status TEXT NOT NULL CHECK (status IN ('importing', 'recording', 'complete', 'interrupted')),
    attach_to TEXT, -- the uid of the run that gets this import's readings
    device INTEGER REFERENCES devices (id),
    started_at_ns INTEGER,
    received_at_ns INTEGER NOT NULL,
    listed_at_ns INTEGER AS (coalesce(started_at_ns, received_at_ns)),
    pinned INTEGER NOT NULL DEFAULT 0,

    sample_count INTEGER NOT NULL DEFAULT 0,
    series_count INTEGER NOT NULL DEFAULT 0,
    reading_count INTEGER NOT NULL DEFAULT 0,
    lost INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 1,
    summary_revision INTEGER NOT NULL DEFAULT 0, -- the revision that its summary describes

    project TEXT NOT NULL DEFAULT 'default',
    benchmark TEXT NOT NULL DEFAULT 'default',
    title TEXT,
    variant TEXT,
    branch TEXT,
    "commit" TEXT,
    dirty TEXT,
    timing TEXT NOT NULL DEFAULT 'live',
    gpu TEXT,
    machine TEXT,
    host TEXT,
    os TEXT,
    driver TEXT,
    api TEXT,
    browser TEXT,
    notes TEXT,
    budget_ns INTEGER
);
CREATE INDEX runs_by_time ON runs (listed_at_ns);
CREATE INDEX runs_by_device ON runs (device, listed_at_ns);
CREATE INDEX runs_by_benchmark ON runs (project, benchmark, device, listed_at_ns);
CREATE INDEX runs_importing ON runs (id) WHERE status = 'importing';
CREATE INDEX runs_to_summarize ON runs (id) WHERE summary_revision != revision;

CREATE TABLE conditions (
    run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (run, name)
) WITHOUT ROWID;

CREATE TABLE tags (
    run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    PRIMARY KEY (run, name)
) WITHOUT ROWID;

CREATE TABLE warnings (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    message TEXT NOT NULL,
    UNIQUE (run, message)
);

CREATE TABLE shaders (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    language TEXT,
    hash TEXT,
    source TEXT,
    UNIQUE (run, name)
);

CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    parent INTEGER NOT NULL, -- an earlier series of the run, or 0
    depth INTEGER NOT NULL, -- names in its path
    kind TEXT NOT NULL,
    track TEXT NOT NULL,
    name TEXT NOT NULL,
    flags INTEGER NOT NULL, -- as on the wire
    column_mask INTEGER NOT NULL DEFAULT 0, -- likewise
    sample_count INTEGER NOT NULL DEFAULT 0, -- lost readings included
    loose_chunks INTEGER NOT NULL DEFAULT 0, -- small ones at the end, waiting to be merged
    total_ns REAL, -- these seven come from the run's summary
    mean_ns REAL,
    median_ns REAL,
    p95_ns REAL,
    p99_ns REAL,
    per_frame_ns REAL,
    unaccounted_share REAL,
    UNIQUE (run, parent, kind, track, name)
);
CREATE INDEX series_by_run ON series (run); -- gives a run's series in order, without sorting

CREATE TABLE series_shaders (
    series INTEGER NOT NULL REFERENCES series (id) ON DELETE CASCADE,
    arm INTEGER NOT NULL,
    shader TEXT NOT NULL,
    PRIMARY KEY (series, arm, shader)
) WITHOUT ROWID;

CREATE TABLE chunks (
    id INTEGER PRIMARY KEY,
    series INTEGER NOT NULL REFERENCES series (id) ON DELETE CASCADE,
    first_sample INTEGER NOT NULL,
    sample_count INTEGER NOT NULL,
    start_ns INTEGER, -- the time that its samples cover
    end_ns INTEGER,
    first_frame INTEGER, -- the lowest and the highest frame that they belong to
    last_frame INTEGER,
    packed BLOB NOT NULL, -- see daemon/store/chunk.h
    UNIQUE (series, first_sample)
);

CREATE TABLE readings (
    run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    start_ns INTEGER NOT NULL,
    field INTEGER NOT NULL, -- this and the value are numbered as on the wire
    end_ns INTEGER,
    value REAL,
    PRIMARY KEY (run, start_ns, field)
) WITHOUT ROWID;

-- Stretches of steady performance state, from the run's summary.
CREATE TABLE states (
    run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    label TEXT NOT NULL,
    start_ns INTEGER,
    end_ns INTEGER,
    share REAL NOT NULL,
    PRIMARY KEY (run, number)
) WITHOUT ROWID;

-- Derived from the samples, and remade when the run or the analysis changes.
CREATE TABLE summaries (
    run INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    frames INTEGER NOT NULL,
    interleaved INTEGER NOT NULL,
    gpu_per_frame_ns REAL, -- the time that the GPU was busy; without start times, the sum of its work
    digest BLOB NOT NULL, -- see daemon/analysis/digest.h
    document BLOB NOT NULL, -- see daemon/report/document.h; compressed with zstd
    overview BLOB, -- of a large run; see daemon/report/overview.h; likewise
    timeline BLOB -- of all of a large run, as the API gives it; likewise
);

-- What a timeline must know of a whole long run to draw a part of it. Made with the summary; see
-- daemon/analysis/chart/layout.h.
CREATE TABLE layouts (
    run INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    lead_series INTEGER NOT NULL,
    first_ns INTEGER NOT NULL,
    last_ns INTEGER NOT NULL
);

CREATE TABLE placings (
    run INTEGER NOT NULL REFERENCES layouts (run) ON DELETE CASCADE,
    series INTEGER NOT NULL,
    first_ns INTEGER, -- NULL if nothing of it can be drawn
    last_ns INTEGER,
    offset_ns INTEGER NOT NULL,
    untimed_samples INTEGER NOT NULL,
    PRIMARY KEY (run, series)
) WITHOUT ROWID;

CREATE TABLE writers (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    uid INTEGER NOT NULL,
    -- A silent writer may come back; the last two have ended.
    status TEXT NOT NULL CHECK (status IN ('active', 'silent', 'complete', 'interrupted')),
    sequence INTEGER NOT NULL DEFAULT 0, -- its last stored batch
    offset_ns INTEGER NOT NULL DEFAULT 0, -- added to its times
    UNIQUE (run, uid)
);
CREATE INDEX writers_active ON writers (id) WHERE status = 'active';

-- A writer's own numbers for series, kept until it ends.
CREATE TABLE writer_series (
    writer INTEGER NOT NULL REFERENCES writers (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    series INTEGER NOT NULL,
    PRIMARY KEY (writer, number)
) WITHOUT ROWID;
