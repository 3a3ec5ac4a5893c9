-- One more tally of the catalog: how many runs of a benchmark stayed in each state on each device.
CREATE TABLE steady_states (
    project TEXT NOT NULL,
    benchmark TEXT NOT NULL,
    device INTEGER NOT NULL,
    steady_state TEXT NOT NULL,
    runs INTEGER NOT NULL,
    PRIMARY KEY (project, benchmark, device, steady_state)
) WITHOUT ROWID;

CREATE TRIGGER tally_steady_filed AFTER INSERT ON catalog WHEN new.steady_state NOT NULL BEGIN
    INSERT INTO steady_states VALUES (new.project, new.benchmark, new.device, new.steady_state, 1)
    ON CONFLICT DO UPDATE SET runs = runs + 1;
END;

CREATE TRIGGER tally_steady_removed AFTER DELETE ON catalog WHEN old.steady_state NOT NULL BEGIN
    UPDATE steady_states SET runs = runs - 1 WHERE project = old.project
        AND benchmark = old.benchmark AND device = old.device AND steady_state = old.steady_state;
    DELETE FROM steady_states WHERE project = old.project AND benchmark = old.benchmark
        AND device = old.device AND runs = 0;
END;

-- A baseline is chosen among up to 1,000 runs, and each one's summary would be a page to read.
CREATE INDEX summaries_interleaved ON summaries (run) WHERE interleaved;
