#include "daemon/store/surveys.h"

#include <string.h>

#include "daemon/store/load.h"

#define SUMMARISED "status IN ('complete', 'interrupted') AND summary_revision = revision"

/* Selects one more than there is room for, so that the survey knows it was cut. */
static const char PASSES_SQL[] =
    "WITH RECURSIVE chosen (id) AS ("
    "  SELECT id FROM (SELECT id FROM series WHERE run = ?1 AND total_ns IS NOT NULL"
    "    AND kind IN ('frame', 'command_buffer', 'group', 'pass', 'draw')"
    "    ORDER BY total_ns DESC LIMIT ?2 + 1)"
    "  UNION SELECT parent FROM series JOIN chosen USING (id)) "
    "SELECT id, parent, kind, track, name, flags, per_frame_ns, unaccounted_share,"
    "  p95_ns / median_ns - 1 FROM series JOIN chosen USING (id) ORDER BY id";

/* For each device and state: its newest run, and how many it has. The one used last comes first. */
static const char GROUPS_SQL[] =
    "WITH wanted AS NOT MATERIALIZED (SELECT * FROM catalog"
    "  WHERE project = ?1 AND benchmark = ?2 AND steady_state NOT NULL"
    "    AND (?3 IS NULL OR variant = ?3) AND (?4 IS NULL OR branch = ?4)"
    "    AND (?5 IS NULL OR (SELECT instr(\"commit\", ?5) = 1 FROM runs WHERE id = run))),"
    " counted AS (SELECT device, steady_state, runs FROM steady_states"
    "  WHERE coalesce(?3, ?4, ?5) IS NULL AND project = ?1 AND benchmark = ?2"
    "  UNION ALL SELECT device, steady_state, count(*) FROM wanted"
    "  WHERE coalesce(?3, ?4, ?5) NOT NULL GROUP BY 1, 2) "
    "SELECT run, c.device, nullif(c.steady_state, ''), runs FROM counted c CROSS JOIN catalog"
    "  ON run = (SELECT run FROM wanted WHERE device = c.device AND steady_state = c.steady_state"
    "    ORDER BY at_ns DESC, run DESC LIMIT 1) "
    "ORDER BY at_ns DESC, run DESC";

/* The runs of this one's code, timing, conditions and state. They include itself. */
static const char REPEATS_SQL[] =
    "SELECT b.id FROM runs a CROSS JOIN runs b INDEXED BY runs_by_commit"
    "  ON lower(substr(b.\"commit\", 1, 7)) IS lower(substr(a.\"commit\", 1, 7))"
    "  AND b.project = a.project AND b.benchmark = a.benchmark AND b.device IS a.device "
    "WHERE a.id = ?1 AND (?2 IS NULL OR b.branch = ?2)"
    "  AND (a.variant, a.\"commit\", a.timing) IS (b.variant, b.\"commit\", b.timing)"
    "  AND (SELECT steady_state FROM catalog WHERE run = b.id) = ?3"
    "  AND (SELECT json_group_object(name, value) FROM conditions WHERE run = a.id)"
    "    = (SELECT json_group_object(name, value) FROM conditions WHERE run = b.id) "
    "ORDER BY b.listed_at_ns DESC, b.id DESC LIMIT ?4";

static const char OTHERS_SQL[] =
    "SELECT other.id, other.device FROM runs this, devices JOIN runs other ON other.id = ("
    "  SELECT id FROM runs WHERE project = this.project AND benchmark = this.benchmark"
    "    AND device = devices.id AND timing = this.timing AND " SUMMARISED
    "    ORDER BY listed_at_ns DESC, id DESC LIMIT 1) "
    "WHERE this.id = ? AND devices.id != this.device ORDER BY other.listed_at_ns DESC";

static void load_surveyed(struct db *db, int64_t run, struct surveyed_run *out)
{
    load_head(db, run, &out->run.head);
    struct rows *rows = db_query(db, PASSES_SQL, ARGS(sql_int(run), sql_int(SURVEY_MAX_PASSES)));
    struct pass_figures *figures;
    for (size_t count = 0; db_next(db, rows) && (figures = DB_PUSH(db, out->figures, count));) {
        *figures = (struct pass_figures){row_real(rows, 6), row_real(rows, 7), row_real(rows, 8),
                                         SURVEY_NO_PASS};
        load_series_row(db, rows, &out->run);
    }
}

/* A device's first run is its newest. NULL if there is no room for it. */
static struct survey_device *find_device(struct db *db, struct survey *survey, int64_t row,
                                         int64_t run)
{
    for (size_t i = 0; i < survey->device_count; i++) {
        if (survey->devices[i].row == row)
            return &survey->devices[i];
    }
    bool room = survey->device_count < SURVEY_MAX_DEVICES;
    survey->cut |= !room;
    struct survey_device *device = room ? DB_PUSH(db, survey->devices, survey->device_count) : NULL;
    if (!device)
        return NULL;
    device->row = row;
    struct rows *names =
        db_query(db, "SELECT gpu, machine FROM devices WHERE id = ?", ARGS(sql_int(row)));
    if (db_next(db, names)) {
        device->gpu = db_copy_text(db, names, 0);
        device->machine = db_copy_text(db, names, 1);
    }
    load_surveyed(db, run, &device->newest);
    return device;
}

/* False if there is no room for it. `run` is its newest. */
static bool add_state(struct db *db, const struct survey_query *query, struct survey_device *device,
                      const char *label, int64_t run)
{
    struct survey_state *state = device->state_count < SURVEY_MAX_STATES
                                     ? DB_PUSH(db, device->states, device->state_count)
                                     : NULL;
    if (!state)
        return false;
    state->label = db_checked(db, strdup(label));
    struct rows *rows = db_query(
        db, REPEATS_SQL,
        ARGS(sql_int(run), sql_text(query->branch), sql_text(label), sql_int(SURVEY_MAX_REPEATS)));
    while (db_next(db, rows))
        load_surveyed(db, row_int(rows, 0), &state->runs[state->count++]);
    return true;
}

void surveys_load(struct db *db, const struct survey_query *query, struct survey *out)
{
    *out = (struct survey){0};
    struct rows *rows =
        db_query(db, GROUPS_SQL,
                 ARGS(sql_text(query->project), sql_text(query->benchmark),
                      sql_text(query->variant), sql_text(query->branch), sql_text(query->commit)));
    while (db_next(db, rows)) {
        int64_t run = row_int(rows, 0), count = row_int(rows, 3);
        const char *label = row_text(rows, 2);
        struct survey_device *device = find_device(db, out, row_int(rows, 1), run);
        if (!device)
            continue;
        device->runs += count;
        if (label)
            out->cut |= !add_state(db, query, device, label, run);
        else
            device->left_out += count;
    }
}

void surveys_load_around(struct db *db, int64_t run, struct survey *out)
{
    *out = (struct survey){0};
    int64_t device = db_int(db, "SELECT device FROM runs WHERE id = ?", ARGS(sql_int(run)));
    struct rows *others = db_query(db, OTHERS_SQL, ARGS(sql_int(run)));
    while (db_next(db, others)) {
        find_device(db, out, device, run);
        find_device(db, out, row_int(others, 1), row_int(others, 0));
    }
}
