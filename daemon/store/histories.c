#include "daemon/store/histories.h"

#include <string.h>

#include "common/system.h"
#include "daemon/analysis/device.h"
#include "daemon/store/load.h"
#include "daemon/store/summaries.h"

enum {
    MOST_STATES = 64,
};

#define KNOWN_CODE "status = 'complete' AND \"commit\" NOTNULL AND dirty IS NOT 'true'"
#define ON_LINE                                                                                    \
    "project = ?1 AND benchmark = ?2 AND device IS nullif(?3, 0) AND variant IS ?4 "               \
    "AND branch IS ?5 AND " KNOWN_CODE
#define SUBJECT(line)                                                                              \
    sql_text((line)->project), sql_text((line)->benchmark), sql_int((line)->device),               \
        sql_text((line)->variant)

static const char LINES_SQL[] =
    "SELECT project, benchmark, branch, variant, devices.gpu, devices.machine, coalesce(device, 0),"
    "  count(DISTINCT lower(substr(\"commit\", 1, 7))) AS commits "
    "FROM runs LEFT JOIN devices ON devices.id = device "
    "WHERE " KNOWN_CODE " AND (?1 IS NULL OR project = ?1) AND (?2 IS NULL OR benchmark = ?2)"
    "  AND (?3 IS NULL OR coalesce(branch, 'none') = ?3)"
    "  AND (?4 IS NULL OR coalesce(variant, 'none') = ?4)"
    "  AND (?5 IS NULL OR coalesce(CAST(device AS TEXT), 'none') = ?5"
    "    OR gpu_key = nullif(?6, '') OR machine_key = nullif(?7, '')) "
    "GROUP BY project, benchmark, device, branch, variant HAVING ?8 = 0 OR max(runs.id = ?8) "
    "ORDER BY coalesce(branch, '') IN ('main', 'master', 'trunk') DESC, variant IS NULL DESC,"
    "  commits DESC, max(listed_at_ns) DESC LIMIT ?9";

/* A late run of an old commit must not push a new commit out. */
static const char RUNS_SQL[] =
    "SELECT runs.id, (SELECT label FROM states WHERE run = runs.id"
    "    GROUP BY label ORDER BY sum(share) DESC, label LIMIT 1) "
    "FROM runs WHERE " ON_LINE
    "  AND NOT EXISTS (SELECT 1 FROM summaries WHERE run = runs.id AND interleaved) "
    "ORDER BY coalesce(julianday(committed_at), julianday(listed_at_ns / 1e9, 'unixepoch')) DESC,"
    "  runs.id DESC";

void histories_list(struct db *db, const struct line_filter *filter, size_t limit,
                    struct lines_found *out)
{
    struct buffer gpu = {0}, machine = {0};
    device_gpu_key(filter->device ? filter->device : "", &gpu);
    device_machine_key(filter->device ? filter->device : "", &machine);
    *out = (struct lines_found){0};
    struct rows *rows = db_query(
        db, LINES_SQL,
        ARGS(sql_text(filter->project), sql_text(filter->benchmark), sql_text(filter->branch),
             sql_text(filter->variant), sql_text(filter->device), sql_text(buffer_text(&gpu)),
             sql_text(buffer_text(&machine)), sql_int(filter->run), sql_int((int64_t)limit)));
    struct history_line *line;
    while (db_next(db, rows) && (line = DB_PUSH(db, out->items, out->count)))
        *line = (struct history_line){db_copy_text(db, rows, 0), db_copy_text(db, rows, 1),
                                      db_copy_text(db, rows, 2), db_copy_text(db, rows, 3),
                                      db_copy_text(db, rows, 4), db_copy_text(db, rows, 5),
                                      row_int(rows, 6),          row_int(rows, 7)};
    buffer_free(&gpu);
    buffer_free(&machine);
}

int64_t histories_next_stale(struct db *db, const struct history_line *line, int64_t before,
                             int64_t most_samples)
{
    return db_int(
        db,
        "SELECT id FROM runs INDEXED BY runs_to_summarize WHERE summary_revision != revision "
        "AND " ON_LINE " AND id < ?6 AND sample_count <= ?7 ORDER BY id DESC LIMIT 1",
        ARGS(SUBJECT(line), sql_text(line->branch), sql_int(before), sql_int(most_samples)));
}

static void note_state(struct db *db, struct rows *row, struct line_runs *out)
{
    const char *label = row_text(row, 1);
    for (size_t i = 0; label && i < out->state_count; i++) {
        if (strcmp(out->states[i], label) == 0)
            return;
    }
    char **slot =
        label && out->state_count < MOST_STATES ? DB_PUSH(db, out->states, out->state_count) : NULL;
    if (slot)
        *slot = db_copy_text(db, row, 1);
}

static void add_entry(struct db *db, struct rows *row, struct line_runs *out)
{
    struct entry entry = {0}, *slot;
    if (!summaries_load_digest(db, row_int(row, 0), &entry.run.digest) ||
        !stays_read(&entry.run.digest, &entry.stays) ||
        !(slot = DB_PUSH(db, out->entries, out->count))) {
        buffer_free(&entry.run.digest);
        out->pending++;
        return;
    }
    entry.state = db_copy_text(db, row, 1);
    load_head(db, row_int(row, 0), &entry.run.head);
    *slot = entry;
}

static void load_acceptances(struct db *db, const struct history_line *line, struct line_runs *out)
{
    struct rows *rows = db_query(
        db,
        "SELECT id, accepted_at_ns, series_key, from_commit, to_commit, note, slower "
        "FROM accepted_steps WHERE project = ? AND benchmark = ? AND device = ? AND variant IS ?",
        ARGS(SUBJECT(line)));
    struct acceptance *item;
    while (db_next(db, rows) && (item = DB_PUSH(db, out->acceptances, out->acceptance_count)))
        *item = (struct acceptance){row_int(rows, 0),           row_int(rows, 1),
                                    (uint64_t)row_int(rows, 2), db_copy_text(db, rows, 3),
                                    db_copy_text(db, rows, 4),  db_copy_text(db, rows, 5),
                                    row_int(rows, 6) != 0};
}

void histories_load(struct db *db, const struct history_line *line, const char *state,
                    struct line_runs *out)
{
    *out = (struct line_runs){0};
    struct rows *rows = db_query(db, RUNS_SQL, ARGS(SUBJECT(line), sql_text(line->branch)));
    while (!out->cut && db_next(db, rows)) {
        const char *label = row_text(rows, 1);
        note_state(db, rows, out);
        if (state && label && strcmp(label, state) != 0)
            continue;
        out->cut = out->count == CHRONICLE_MAX_RUNS;
        if (!out->cut)
            add_entry(db, rows, out);
    }
    load_acceptances(db, line, out);
}

void histories_accept(struct db *db, const struct history_line *line,
                      const struct accepted_step *step)
{
    db_run(db,
           "INSERT INTO accepted_steps (project, benchmark, device, variant, series_key, "
           "from_commit, to_commit, slower, note, accepted_at_ns) "
           "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           ARGS(SUBJECT(line), sql_int((int64_t)step->series), sql_text(step->from),
                sql_text(step->to), sql_int(step->slower), sql_text(step->note),
                sql_int(system_unix_ns())));
}

void histories_withdraw(struct db *db, int64_t acceptance)
{
    db_run(db, "DELETE FROM accepted_steps WHERE id = ?", ARGS(sql_int(acceptance)));
}
