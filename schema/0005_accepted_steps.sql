-- Steps in a history that someone has accepted. Steps themselves are found anew each time, and one
-- counts as accepted if it goes the same way and its range of commits meets this one.
CREATE TABLE accepted_steps (
    id INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    benchmark TEXT NOT NULL,
    device INTEGER NOT NULL, -- 0 for runs that name none
    variant TEXT,
    series_key INTEGER NOT NULL, -- see daemon/analysis/verdict/key.h
    from_commit TEXT NOT NULL, -- the last at the old level
    to_commit TEXT NOT NULL,
    slower INTEGER NOT NULL,
    note TEXT,
    accepted_at_ns INTEGER NOT NULL
);
CREATE INDEX accepted_steps_by_benchmark ON accepted_steps (project, benchmark, device);
