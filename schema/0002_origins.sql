-- The origin of the web page that created a run, or NULL. It alone among pages may add to the run
-- and read its verdict.
ALTER TABLE runs ADD COLUMN origin TEXT;
