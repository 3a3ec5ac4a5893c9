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

/* Stretches labelled "unknown" were told apart by their timings, so they are not one state. */
static const char RUNS_SQL[] =
    "SELECT runs.id, coalesce(device, 0),"
    "  (SELECT label FROM states WHERE run = runs.id AND NOT interleaved"
    "    GROUP BY label, (label = 'unknown') * number HAVING sum(share) >= ?6) "
    "FROM runs JOIN summaries ON summaries.run = runs.id "
    "WHERE project = ?1 AND benchmark = ?2 AND " SUMMARISED " AND (?3 IS NULL OR variant = ?3)"
    "  AND (?4 IS NULL OR branch = ?4) AND (?5 IS NULL OR instr(\"commit\", ?5) = 1) "
    "ORDER BY listed_at_ns DESC, runs.id DESC";

static const char ALIKE_SQL[] =
    "SELECT (a.variant, a.\"commit\", a.timing) IS (b.variant, b.\"commit\", b.timing)"
    "  AND (SELECT json_group_object(name, value) FROM conditions WHERE run = a.id)"
    "    = (SELECT json_group_object(name, value) FROM conditions WHERE run = b.id) "
    "FROM runs a, runs b WHERE a.id = ? AND b.id = ?";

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

static struct survey_state *find_state(struct db *db, struct survey_device *device,
                                       const char *label)
{
    for (size_t i = 0; i < device->state_count; i++) {
        if (strcmp(device->states[i].label, label) == 0)
            return &device->states[i];
    }
    struct survey_state *state = device->state_count < SURVEY_MAX_STATES
                                     ? DB_PUSH(db, device->states, device->state_count)
                                     : NULL;
    if (state)
        state->label = db_checked(db, strdup(label));
    return state;
}

static void add_to_state(struct db *db, struct survey_state *state, int64_t run)
{
    if (state->count == 0 ||
        (state->count < SURVEY_MAX_REPEATS &&
         db_int(db, ALIKE_SQL, ARGS(sql_int(state->runs[0].run.head.row), sql_int(run)))))
        load_surveyed(db, run, &state->runs[state->count++]);
}

void surveys_load(struct db *db, const struct survey_query *query, struct survey *out)
{
    *out = (struct survey){0};
    struct rows *rows = db_query(db, RUNS_SQL,
                                 ARGS(sql_text(query->project), sql_text(query->benchmark),
                                      sql_text(query->variant), sql_text(query->branch),
                                      sql_text(query->commit), sql_real(SURVEY_STEADY_SHARE)));
    while (db_next(db, rows)) {
        int64_t run = row_int(rows, 0);
        const char *label = row_text(rows, 2);
        struct survey_device *device = find_device(db, out, row_int(rows, 1), run);
        if (!device)
            continue;
        device->runs++;
        device->left_out += !label;
        struct survey_state *state = label ? find_state(db, device, label) : NULL;
        out->cut |= label && !state;
        if (state)
            add_to_state(db, state, run);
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
