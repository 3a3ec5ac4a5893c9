#include "daemon/store/layouts.h"

#include "daemon/store/load.h"

static void save_placing(struct db *db, int64_t run, const struct placing *placing)
{
    db_run(db,
           "INSERT INTO placings (run, series, first_ns, last_ns, offset_ns, untimed_samples) "
           "VALUES (?, ?, ?, ?, ?, ?)",
           ARGS(sql_int(run), sql_int(placing->series->row),
                sql_time(placing->drawn ? placing->first_ns : TIME_UNKNOWN),
                sql_time(placing->drawn ? placing->last_ns : TIME_UNKNOWN),
                sql_int(placing->offset_ns), sql_int((int64_t)placing->untimed_samples)));
}

void layouts_save(struct db *db, int64_t run, const struct layout *layout)
{
    db_run(db, "DELETE FROM layouts WHERE run = ?", ARGS(sql_int(run)));
    if (!layout || !layout->lead)
        return;
    db_run(db, "INSERT INTO layouts (run, lead_series, first_ns, last_ns) VALUES (?, ?, ?, ?)",
           ARGS(sql_int(run), sql_int(layout->lead->row), sql_int(layout->first_ns),
                sql_int(layout->last_ns)));
    for (size_t i = 0; i < layout->view->run->series_count; i++)
        save_placing(db, run, &layout->placings[i]);
}

static bool load_placings(struct db *db, const struct run *run, struct placing *placings)
{
    struct rows *rows = db_query(db,
                                 "SELECT first_ns, last_ns, offset_ns, untimed_samples "
                                 "FROM placings WHERE run = ? ORDER BY series",
                                 ARGS(sql_int(run->head.row)));
    size_t count = 0;
    for (; count < run->series_count && db_next(db, rows); count++)
        placings[count] = (struct placing){.series = &run->series[count],
                                           .drawn = row_time(rows, 0) != TIME_UNKNOWN,
                                           .first_ns = row_time(rows, 0),
                                           .last_ns = row_time(rows, 1),
                                           .offset_ns = row_int(rows, 2),
                                           .untimed_samples = (size_t)row_int(rows, 3)};
    return count == run->series_count;
}

bool layouts_load(struct db *db, int64_t run, struct run *outline, struct pool *pool,
                  struct layout *out)
{
    struct rows *row = db_query(db,
                                "SELECT lead_series, first_ns, last_ns FROM layouts JOIN runs "
                                "ON runs.id = run WHERE run = ? AND summary_revision = revision",
                                ARGS(sql_int(run)));
    if (!db_next(db, row))
        return false;
    *out = (struct layout){.first_ns = row_int(row, 1), .last_ns = row_int(row, 2)};
    int64_t lead_row = row_int(row, 0);
    load_outline(db, run, outline);
    size_t lead = run_find_series(outline, lead_row);
    if (lead == SERIES_NO_PARENT || !POOL_TAKE(pool, out->placings, outline->series_count))
        return false;
    out->lead = &outline->series[lead];
    return load_placings(db, outline, out->placings);
}
