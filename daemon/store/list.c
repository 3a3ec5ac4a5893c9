#include "daemon/store/list.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/device.h"

/* A WHERE clause in the making. Users' text only ever goes into `args`. */
struct clause {
    struct buffer sql;
    struct sql_value args[2 * LIST_MAX_FILTERS + 5];
    size_t arg_count;
    struct buffer keys[LIST_MAX_FILTERS]; /* normalised device names, which args point to */
    size_t key_count;
};

/* Spelt as in the index runs_by_commit. */
#define NEAR_COMMIT "lower(substr(\"commit\", 1, 7)) = lower(substr(?, 1, 7))"
_Static_assert(FIELD_SHORTEST_COMMIT == 7, "the index holds the shortest abbreviation");

/* Filters that take their value as it is, in the place of the one question mark. */
static const struct {
    const char *key, *sql;
} PLAIN_FILTERS[] = {
    {"commit", "instr(\"commit\", ?) = 1"},
    {"device", "device IS nullif(?, 'none')"},
    {"pinned", "pinned = (? = 'true')"},
    {"state", "EXISTS (SELECT 1 FROM states WHERE run = runs.id AND label = ?)"},
    {"status", "status = ?"},
    {"tag", "EXISTS (SELECT 1 FROM tags WHERE run = runs.id AND name = ?)"},
    {"q", "instr(lower(printf('%s %s %s %s %s %s %s %s %s %s %s', uid, project, benchmark, title, "
          "variant, branch, \"commit\", gpu, machine, notes, "
          "(SELECT group_concat(name, ' ') FROM tags WHERE run = runs.id))), lower(?))"},
};

static void add(struct clause *clause, const char *sql, struct sql_value value)
{
    buffer_print(&clause->sql, " AND %s", sql);
    clause->args[clause->arg_count++] = value;
}

static void add_device_name(struct clause *clause, enum field field, const char *name)
{
    struct buffer *key = &clause->keys[clause->key_count++];
    (field == FIELD_GPU ? device_gpu_key : device_machine_key)(name, key);
    clause->sql.failed |= key->failed;
    add(clause,
        field == FIELD_GPU ? "device IN (SELECT id FROM devices WHERE gpu_key = ?)"
                           : "device IN (SELECT id FROM devices WHERE machine_key = ?)",
        sql_text(buffer_text(key)));
}

static void add_field(struct clause *clause, enum field field, const char *value)
{
    if (field == FIELD_GPU || field == FIELD_MACHINE) {
        add_device_name(clause, field, value);
        return;
    }
    char sql[64];
    snprintf(sql, sizeof sql, "\"%s\" IS ?", field_name(field));
    add(clause, sql, sql_text(*value ? value : NULL));
}

static bool check_choice(const struct setting *filter, struct error *err)
{
    if (strcmp(filter->key, "pinned") == 0 && strcmp(filter->value, "true") != 0 &&
        strcmp(filter->value, "false") != 0)
        return error_input(err, "pinned is \"%.80s\"; use true or false", filter->value);
    if (strcmp(filter->key, "status") != 0)
        return field_check(filter->key, filter->value, err);
    for (enum run_status status = RUN_RECORDING; status <= RUN_INTERRUPTED; status++) {
        if (strcmp(filter->value, run_status_name(status)) == 0)
            return true;
    }
    return error_input(err, "status is \"%.80s\"; use recording, complete or interrupted",
                       filter->value);
}

static bool add_filter(struct clause *clause, const struct setting *filter, struct error *err)
{
    if (!check_choice(filter, err))
        return false;
    for (size_t i = 0; i < COUNT_OF(PLAIN_FILTERS); i++) {
        if (strcmp(filter->key, PLAIN_FILTERS[i].key) == 0) {
            add(clause, PLAIN_FILTERS[i].sql, sql_text(filter->value));
            return true;
        }
    }
    enum field field;
    if (field_find(filter->key, &field)) {
        add_field(clause, field, filter->value);
    } else if (field_condition(filter->key)) {
        add(clause, "(SELECT value FROM conditions WHERE run = runs.id AND name = ?) = ?",
            sql_text(field_condition(filter->key)));
        clause->args[clause->arg_count++] = sql_text(filter->value);
    } else {
        return error_input(err,
                           "\"%.80s\" is not a filter; use a run field such as benchmark, or "
                           "device, state, status, tag, pinned, condition.NAME or q",
                           filter->key);
    }
    return true;
}

static bool add_cursor(struct clause *clause, const char *cursor, struct error *err)
{
    char *end;
    int64_t time_ns = strtoll(cursor, &end, 10);
    int64_t row = *end == '_' ? strtoll(end + 1, &end, 10) : 0;
    if (row <= 0 || *end)
        return error_input(err, "the cursor \"%.80s\" is not the `next` of an earlier page",
                           cursor);
    add(clause, "(listed_at_ns, id) < (?, ?)", sql_int(time_ns));
    clause->args[clause->arg_count++] = sql_int(row);
    return true;
}

/* `rows` gives (id, listed_at_ns), and one row more than `limit` if there is a next page. */
static void fill_page(struct db *db, struct rows *rows, size_t limit, struct run_page *out)
{
    int64_t last_ns = 0, *row = NULL;
    while (db_next(db, rows)) {
        if (row && out->count == limit) {
            snprintf(out->next, sizeof out->next, "%" PRId64 "_%" PRId64, last_ns, *row);
        } else if ((row = DB_PUSH(db, out->rows, out->count))) {
            *row = row_int(rows, 0);
            last_ns = row_int(rows, 1);
        }
    }
}

bool list_runs(struct db *db, const struct run_query *query, struct run_page *out,
               struct error *err)
{
    *out = (struct run_page){0};
    if (query->filter_count > LIST_MAX_FILTERS)
        return error_input(err, "a list takes at most %d filters", LIST_MAX_FILTERS);

    struct clause clause = {0};
    buffer_print(&clause.sql, "SELECT id, listed_at_ns FROM runs WHERE status != 'importing'");
    if (query->near_commit)
        add(&clause, NEAR_COMMIT, sql_text(query->near_commit));
    bool ok = !query->cursor || add_cursor(&clause, query->cursor, err);
    for (size_t i = 0; ok && i < query->filter_count; i++)
        ok = add_filter(&clause, &query->filters[i], err);
    buffer_print(&clause.sql, " ORDER BY listed_at_ns DESC, id DESC LIMIT ?");
    clause.args[clause.arg_count] = sql_int((int64_t)query->limit + 1);

    if (ok && db_checked(db, clause.sql.failed ? NULL : clause.sql.bytes))
        fill_page(db, db_query(db, clause.sql.bytes, clause.args), query->limit, out);
    buffer_free(&clause.sql);
    for (size_t i = 0; i < clause.key_count; i++)
        buffer_free(&clause.keys[i]);
    return ok;
}

void list_history(struct db *db, const struct run_head *head, size_t limit, struct run_page *out)
{
    *out = (struct run_page){0};
    struct rows *rows = db_query(
        db,
        "SELECT id, listed_at_ns FROM runs WHERE project = ? AND benchmark = ? "
        "AND device = ? AND status IN ('complete', 'interrupted') "
        "ORDER BY listed_at_ns DESC, id DESC LIMIT ?",
        ARGS(sql_text(head->fields[FIELD_PROJECT]), sql_text(head->fields[FIELD_BENCHMARK]),
             sql_int(head->device), sql_int((int64_t)limit)));
    fill_page(db, rows, limit, out);
}

char *list_parent_commit(struct db *db, const char *project, const char *commit)
{
    struct rows *rows = db_query(db,
                                 "SELECT \"commit\", parent_commit FROM runs WHERE " NEAR_COMMIT
                                 " AND project = ? AND parent_commit NOT NULL",
                                 ARGS(sql_text(commit), sql_text(project)));
    while (db_next(db, rows)) {
        if (field_same_commit(row_text(rows, 0), commit))
            return db_copy_text(db, rows, 1);
    }
    return NULL;
}

struct run_figures list_run_figures(struct db *db, int64_t run)
{
    struct rows *row =
        db_query(db, "SELECT frames, gpu_per_frame_ns, interleaved FROM summaries WHERE run = ?",
                 ARGS(sql_int(run)));
    if (!db_next(db, row))
        return (struct run_figures){NAN, NAN, false};
    return (struct run_figures){row_real(row, 0), row_real(row, 1), row_int(row, 2)};
}

static void fill_labels(struct db *db, const char *sql, int64_t row, struct labels *out)
{
    *out = (struct labels){0};
    struct rows *rows = db_query(db, sql, ARGS(sql_int(row)));
    struct labelled *item;
    while (db_next(db, rows) && (item = DB_PUSH(db, out->items, out->count)))
        *item = (struct labelled){db_copy_text(db, rows, 0), row_real(rows, 1)};
}

void list_run_states(struct db *db, int64_t run, struct labels *out)
{
    fill_labels(db,
                "SELECT label, sum(share) FROM states WHERE run = ? GROUP BY 1 ORDER BY 2 DESC, 1",
                run, out);
}

void labels_free(struct labels *labels)
{
    for (size_t i = 0; i < labels->count; i++)
        free(labels->items[i].label);
    free(labels->items);
}

static void fill_device(struct db *db, struct device_entry *device)
{
    fill_labels(db,
                "SELECT label, count(DISTINCT run) FROM runs JOIN states ON run = runs.id "
                "WHERE device IS nullif(?, 0) GROUP BY 1 ORDER BY 2 DESC, 1",
                device->row, &device->states);
    struct rows *rows =
        db_query(db,
                 "SELECT project, benchmark, count(*) FROM runs WHERE device IS nullif(?, 0) "
                 "AND status != 'importing' GROUP BY 1, 2 ORDER BY 1, 2",
                 ARGS(sql_int(device->row)));
    struct benchmark_entry *entry;
    while (db_next(db, rows) && (entry = DB_PUSH(db, device->benchmarks, device->benchmark_count)))
        *entry = (struct benchmark_entry){db_copy_text(db, rows, 0), db_copy_text(db, rows, 1),
                                          row_int(rows, 2)};
}

void list_devices(struct db *db, struct device_list *out)
{
    *out = (struct device_list){0};
    struct rows *rows = db_query(db,
                                 "SELECT device, d.gpu, d.machine, count(*), max(listed_at_ns) "
                                 "FROM runs LEFT JOIN devices d ON d.id = device "
                                 "WHERE status != 'importing' GROUP BY device ORDER BY 5 DESC",
                                 NULL);
    struct device_entry *device;
    while (db_next(db, rows) && (device = DB_PUSH(db, out->items, out->count))) {
        device->row = row_int(rows, 0);
        device->gpu = db_copy_text(db, rows, 1);
        device->machine = db_copy_text(db, rows, 2);
        device->runs = row_int(rows, 3);
        device->latest_at_ns = row_int(rows, 4);
        fill_device(db, device);
    }
}

void device_list_free(struct device_list *list)
{
    for (struct device_entry *device = list->items; list->count > 0; list->count--, device++) {
        free(device->gpu);
        free(device->machine);
        labels_free(&device->states);
        for (size_t i = 0; i < device->benchmark_count; i++) {
            free(device->benchmarks[i].project);
            free(device->benchmarks[i].benchmark);
        }
        free(device->benchmarks);
    }
    free(list->items);
}
