#include "daemon/store/latest.h"

#include <stdlib.h>

#include "common/buffer.h"

#define WANTED                                                                                     \
    "FROM latest_results WHERE (?1 IS NULL OR project = ?1) AND (?2 IS NULL OR branch = ?2)"

static const char NEWEST_RUNS[] =
    "WITH newest AS ("
    "  SELECT run AS id, iif(coalesce(?1, ?2) IS NULL, (SELECT count(*) FROM latest_results),"
    "    (SELECT count(*) " WANTED ")) AS total " WANTED " ORDER BY at_ns DESC, run DESC LIMIT ?3)"
    " SELECT r.project, r.benchmark, d.gpu, d.machine, r.branch, r.variant, r.timing, r.uid,"
    "  r.\"commit\", (SELECT label FROM states WHERE run = r.id ORDER BY share DESC LIMIT 1),"
    "  r.id, r.listed_at_ns, s.gpu_per_frame_ns, total"
    " FROM newest JOIN runs r USING (id) JOIN summaries s ON s.run = r.id"
    "  LEFT JOIN devices d ON d.id = r.device ORDER BY r.listed_at_ns DESC, r.id DESC";

static const char CHIEF_SERIES[] =
    "WITH RECURSIVE chief AS ("
    "  SELECT id, parent, name, count(*) OVER () AS total FROM series"
    "  WHERE run = ?1 AND median_ns IS NOT NULL AND kind NOT IN ('js', 'compile')"
    "  ORDER BY depth, total_ns DESC, id LIMIT ?2),"
    " climb (id, parent, path, total) AS ("
    "  SELECT * FROM chief UNION ALL"
    "  SELECT c.id, p.parent, p.name || ' / ' || c.path, c.total"
    "  FROM climb c JOIN series p ON p.id = c.parent)"
    " SELECT c.path, s.kind, s.track, s.median_ns, s.mean_ns, s.p95_ns, s.per_frame_ns, c.total"
    " FROM climb c JOIN series s USING (id) WHERE c.parent = 0 ORDER BY s.id";

void latest_count_runs(struct db *db, struct store_counts *out)
{
    *out = (struct store_counts){
        .runs = db_int(db, "SELECT sum(runs) FROM device_benchmarks", NULL),
        .active_writers = db_int(db, "SELECT count(*) FROM writers WHERE status = 'active'", NULL),
        .unsummarized = db_int(db,
                               "SELECT count(*) FROM runs WHERE summary_revision != revision"
                               " AND status IN ('complete', 'interrupted')",
                               NULL),
        .size_bytes = db_int(db, "PRAGMA page_count", NULL) * db_int(db, "PRAGMA page_size", NULL),
    };
}

static void load_passes(struct db *db, int64_t run, struct result *result, struct results *results)
{
    struct rows *rows = db_query(db, CHIEF_SERIES, ARGS(sql_int(run), sql_int(RESULTS_MAX_PASSES)));
    size_t total = 0;
    for (struct pass_result *pass;
         db_next(db, rows) && (pass = DB_PUSH(db, result->passes, result->pass_count));) {
        int column = 0;
        for (size_t i = 0; i < PASS_LABEL_COUNT; i++)
            pass->labels[i] = db_copy_text(db, rows, column++);
        for (size_t i = 0; i < PASS_FIGURE_COUNT; i++)
            pass->figures_ns[i] = row_real(rows, column++);
        total = (size_t)row_int(rows, column);
    }
    results->passes_left_out += total - result->pass_count;
}

void latest_load(struct db *db, const char *project, const char *branch, struct results *out)
{
    struct rows *rows = db_query(
        db, NEWEST_RUNS, ARGS(sql_text(project), sql_text(branch), sql_int(RESULTS_MAX_RUNS)));
    for (struct result *result;
         db_next(db, rows) && (result = DB_PUSH(db, out->items, out->count));) {
        int column = 0;
        for (size_t i = 0; i < RESULT_LABEL_COUNT; i++)
            result->labels[i] = db_copy_text(db, rows, column++);
        int64_t run = row_int(rows, column++);
        result->listed_at_ns = row_int(rows, column++);
        result->gpu_per_frame_ns = row_real(rows, column++);
        out->runs_left_out = (size_t)row_int(rows, column) - out->count;
        load_passes(db, run, result, out);
    }
}

void latest_free(struct results *results)
{
    for (size_t r = 0; r < results->count; r++) {
        struct result *result = &results->items[r];
        for (size_t i = 0; i < RESULT_LABEL_COUNT; i++)
            free(result->labels[i]);
        for (size_t p = 0; p < result->pass_count; p++) {
            for (size_t i = 0; i < PASS_LABEL_COUNT; i++)
                free(result->passes[p].labels[i]);
        }
        free(result->passes);
    }
    free(results->items);
}
