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

/* `narrowing` repeats one filter in a form that an index serves. */
#define LINES_SQL(narrowing)                                                                       \
    "SELECT project, benchmark, branch, variant, gpu, machine, device, commits "                   \
    "FROM history_lines LEFT JOIN devices ON devices.id = device WHERE " narrowing                 \
    "  AND (?1 IS NULL OR project = ?1) AND (?2 IS NULL OR benchmark = ?2)"                        \
    "  AND (?3 IS NULL OR coalesce(branch, 'none') = ?3)"                                          \
    "  AND (?4 IS NULL OR coalesce(variant, 'none') = ?4)"                                         \
    "  AND (?5 IS NULL OR coalesce(CAST(nullif(device, 0) AS TEXT), 'none') = ?5"                  \
    "    OR gpu_key = nullif(?6, '') OR machine_key = nullif(?7, '')) "                            \
    "ORDER BY rank DESC, commits DESC, at_ns DESC LIMIT ?9"

static const char *lines_sql(const struct line_filter *filter)
{
    if (filter->run)
        return LINES_SQL(
            "line = (SELECT line FROM catalog WHERE run = ?8 AND commit_key NOT NULL)");
    return filter->branch ? LINES_SQL("coalesce(branch, 'none') = ?3") : LINES_SQL("true");
}

static const char RUNS_SQL[] =
    "SELECT run, (SELECT label FROM states WHERE run = catalog.run"
    "    GROUP BY label ORDER BY sum(share) DESC, label LIMIT 1) "
    "FROM catalog WHERE line = json_array(?1, ?2, ?3, ?5, ?4) AND commit_key NOT NULL"
    "  AND NOT EXISTS (SELECT 1 FROM summaries WHERE run = catalog.run AND interleaved) "
    "ORDER BY commit_day DESC, run DESC";

void histories_list(struct db *db, const struct line_filter *filter, size_t limit,
                    struct lines_found *out)
{
    struct buffer gpu = {0}, machine = {0};
    device_gpu_key(filter->device ? filter->device : "", &gpu);
    device_machine_key(filter->device ? filter->device : "", &machine);
    *out = (struct lines_found){0};
    struct rows *rows = db_query(
        db, lines_sql(filter),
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
