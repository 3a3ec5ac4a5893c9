-- A baseline is chosen among up to 1,000 runs, which may not be summarised yet. This finds the few
-- that can be interleaved. The mask's 4 is the column of arms.
CREATE INDEX series_with_arms ON series (run) WHERE column_mask & 4;
DROP INDEX summaries_interleaved;
