#include "daemon/store/load.h"

#include <stdio.h>
#include <string.h>

#include "common/names.h"
#include "daemon/analysis/bulk.h"

enum {
    SHORTEST_ID = 4,
};

bool load_find_run(struct db *db, const char *id, int64_t *run, struct error *err)
{
    struct rows *row = db_query(db,
                                "SELECT min(id), count(*) FROM runs WHERE uid >= lower(?1) "
                                "AND uid < lower(?1) || 'g' AND status != 'importing'",
                                ARGS(sql_text(id)));
    int64_t count = strlen(id) >= SHORTEST_ID && db_next(db, row) ? row_int(row, 1) : 0;
    if (!db_ok(db, err))
        return false;
    if (count == 0)
        return error_of(err, ERROR_NOT_FOUND,
                        "there is no run \"%.80s\"; `samegear runs` lists them", id);
    if (count > 1)
        return error_input(err, "several runs start with %s; give more digits", id);
    *run = row_int(row, 0);
    return true;
}

static void load_texts(struct db *db, const char *sql, int64_t run, char ***texts, size_t *count)
{
    struct rows *rows = db_query(db, sql, ARGS(sql_int(run)));
    char **text;
    while (db_next(db, rows) && (text = db_checked(db, array_push(texts, count, sizeof *text))))
        *text = db_copy_text(db, rows, 0);
}

static void load_conditions(struct db *db, struct run_head *head)
{
    struct rows *rows = db_query(db, "SELECT name, value FROM conditions WHERE run = ? ORDER BY 1",
                                 ARGS(sql_int(head->row)));
    struct condition *condition;
    while (db_next(db, rows) && (condition = DB_PUSH(db, head->conditions, head->condition_count)))
        *condition = (struct condition){db_copy_text(db, rows, 0), db_copy_text(db, rows, 1)};
}

static enum run_status parse_status(const char *name)
{
    enum run_status status = RUN_INTERRUPTED;
    while (status > RUN_RECORDING && (!name || strcmp(run_status_name(status), name) != 0))
        status--;
    return status;
}

static void append(struct buffer *sql, const char *text)
{
    buffer_append(sql, text, strlen(text));
}

/* Without printf, which took a sixth of the time of choosing a baseline among 1,000 runs. */
static struct rows *query_head(struct db *db, int64_t run)
{
    struct buffer sql = {0};
    append(&sql, "SELECT ");
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        append(&sql, "\"");
        append(&sql, field_name(field));
        append(&sql, "\", ");
    }
    append(&sql, "uid, status, revision, device, started_at_ns, received_at_ns, sample_count, "
                 "lost, pinned FROM runs WHERE id = ?");
    db_checked(db, sql.failed ? NULL : sql.bytes);
    struct rows *row = db_query(db, buffer_text(&sql), ARGS(sql_int(run)));
    buffer_free(&sql);
    return row;
}

void load_head_untagged(struct db *db, int64_t run, struct run_head *out)
{
    *out = (struct run_head){.row = run};
    struct rows *row = query_head(db, run);
    if (!db_next(db, row)) {
        struct error err;
        error_of(&err, ERROR_NOT_FOUND, "the run has just been deleted");
        db_fail(db, &err);
        return;
    }
    int column = 0;
    for (; column < FIELD_COUNT; column++)
        out->fields[column] = db_copy_text(db, row, column);
    const char *id = row_text(row, column++);
    if (!id || !out->fields[FIELD_PROJECT] || !out->fields[FIELD_BENCHMARK] ||
        !out->fields[FIELD_TIMING])
        db_damaged(db, "a run lacks a field that every run has");
    snprintf(out->id, sizeof out->id, "%s", id ? id : "");
    out->status = parse_status(row_text(row, column++));
    out->revision = row_int(row, column++);
    out->device = row_int(row, column++);
    out->started_at_ns = row_time(row, column++);
    out->received_at_ns = row_int(row, column++);
    out->sample_count = row_int(row, column++);
    out->lost = row_int(row, column++);
    out->pinned = row_int(row, column);
    load_conditions(db, out);
}

void load_head(struct db *db, int64_t run, struct run_head *out)
{
    load_head_untagged(db, run, out);
    load_texts(db, "SELECT name FROM tags WHERE run = ? ORDER BY 1", run, &out->tags,
               &out->tag_count);
}

void load_series_row(struct db *db, struct rows *row, struct run *run)
{
    struct error err;
    struct series *series = DB_PUSH(db, run->series, run->series_count);
    if (!series)
        return;
    series->row = row_int(row, 0);
    series->parent = run_find_series(run, row_int(row, 1));
    const char *kind = row_text(row, 2);
    if (!kind || !kind_parse(kind, &series->kind, &err) || !row_text(row, 3) || !row_text(row, 4))
        db_damaged(db, "a series lacks its kind, its track or its name");
    series->track = db_copy_text(db, row, 3);
    series->name = db_copy_text(db, row, 4);
    series->flags = (unsigned)row_int(row, 5);
}

static void load_series(struct db *db, struct run *run)
{
    struct rows *rows = db_query(
        db, "SELECT id, parent, kind, track, name, flags FROM series WHERE run = ? ORDER BY id",
        ARGS(sql_int(run->head.row)));
    while (db_next(db, rows))
        load_series_row(db, rows, run);
}

static void load_uses(struct db *db, struct run *run)
{
    struct rows *rows =
        db_query(db,
                 "SELECT u.series, u.shader, u.arm FROM series s JOIN series_shaders "
                 "u ON u.series = s.id WHERE s.run = ? ORDER BY 1, 3, 2",
                 ARGS(sql_int(run->head.row)));
    while (db_next(db, rows)) {
        size_t index = run_find_series(run, row_int(rows, 0));
        if (index == SERIES_NO_PARENT) {
            db_damaged(db, "a shader belongs to no series");
            return;
        }
        struct series *series = &run->series[index];
        struct shader_use *use = DB_PUSH(db, series->uses, series->use_count);
        if (use)
            *use = (struct shader_use){db_copy_text(db, rows, 1), (uint8_t)row_int(rows, 2)};
    }
}

void load_warnings(struct db *db, struct run *run)
{
    load_texts(db, "SELECT message FROM warnings WHERE run = ? ORDER BY id", run->head.row,
               &run->warnings, &run->warning_count);
}

void load_outline(struct db *db, int64_t run, struct run *out)
{
    *out = (struct run){0};
    load_head(db, run, &out->head);
    load_warnings(db, out);
    load_series(db, out);
    load_uses(db, out);
}

void load_readings(struct db *db, struct run *run)
{
    size_t room = (size_t)db_int(db, "SELECT count(*) FROM readings WHERE run = ?",
                                 ARGS(sql_int(run->head.row)));
    if (room == 0 || !(run->readings = db_checked(db, bulk_allocate(room * sizeof *run->readings))))
        return;
    struct rows *rows = db_query(db,
                                 "SELECT start_ns, end_ns, value, field FROM readings "
                                 "WHERE run = ? AND field BETWEEN 0 AND ? ORDER BY start_ns, field",
                                 ARGS(sql_int(run->head.row), sql_int(STATE_FIELD_COUNT - 1)));
    while (run->reading_count < room && db_next(db, rows))
        run->readings[run->reading_count++] =
            (struct reading){row_int(rows, 0), row_time(rows, 1), row_real(rows, 2),
                             (enum state_field)row_int(rows, 3)};
}

void load_shaders(struct db *db, struct run *run)
{
    struct rows *rows =
        db_query(db, "SELECT name, language, source, hash FROM shaders WHERE run = ? ORDER BY 1",
                 ARGS(sql_int(run->head.row)));
    struct shader *shader;
    while (db_next(db, rows) && (shader = DB_PUSH(db, run->shaders, run->shader_count)))
        *shader = (struct shader){db_copy_text(db, rows, 0), db_copy_text(db, rows, 1),
                                  db_copy_text(db, rows, 2), db_copy_text(db, rows, 3)};
}
