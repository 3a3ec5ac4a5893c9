#include "daemon/store/list.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/device.h"
#include "daemon/store/catalog.h"
#include "daemon/store/leads.h"
#include "daemon/store/summaries.h"

/* A WHERE clause in the making. Users' text only ever goes into `args`. */
struct clause {
    struct db *db;
    struct buffer sql;
    struct sql_value args[2 * LIST_MAX_FILTERS + 6];
    size_t arg_count;
    struct buffer keys[LIST_MAX_FILTERS]; /* normalised device names, which args point to */
    size_t key_count;
    struct lead lead;
};

/* Spelt as in the index runs_by_commit. */
#define NEAR_COMMIT "lower(substr(\"commit\", 1, 7)) = lower(substr(?, 1, 7))"
_Static_assert(FIELD_SHORTEST_COMMIT == 7, "the index holds the shortest abbreviation");

/* Each gives a run's row, its time, and a step that never rises. Within a step, runs come in any
 * order. A lead's two parameters come first. */
static const struct {
    const char *select, *order;
} SOURCES[] = {
    [LEAD_NONE] = {"SELECT id, listed_at_ns, id FROM runs WHERE ? IS NULL AND listed_at_ns <= ?",
                   "listed_at_ns DESC, id DESC"},
    [LEAD_FACET] = {"SELECT id, at_ns, id FROM facets CROSS JOIN runs ON id = run"
                    " WHERE term = " CATALOG_TERM("?") " AND at_ns <= ?",
                    "at_ns DESC, run DESC"},
    [LEAD_SEARCH] = {"SELECT id, listed_at_ns, search.rowid & ~" CATALOG_RUN_BITS " FROM search"
                     " CROSS JOIN runs ON id = search.rowid & " CATALOG_RUN_BITS
                     " WHERE search MATCH ? AND search.rowid <= ? | " CATALOG_RUN_BITS,
                     "search.rowid DESC"},
    [LEAD_COMMIT] = {"SELECT id, listed_at_ns, id FROM runs INDEXED BY runs_by_commit"
                     " WHERE " NEAR_COMMIT " AND listed_at_ns <= ?",
                     "listed_at_ns DESC, id DESC"},
};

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
    {"q", "instr(lower((SELECT words FROM catalog_source WHERE run = runs.id)), lower(?))"},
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
    leads_offer_facet(clause->db, field_name(field), buffer_text(key), &clause->lead);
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
    leads_offer_facet(clause->db, field_name(field), value, &clause->lead);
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

static void offer_lead(struct clause *clause, const struct setting *filter)
{
    if (strcmp(filter->key, "q") == 0)
        leads_offer_search(clause->db, filter->value, &clause->lead);
    else
        leads_offer_facet(clause->db, filter->key, filter->value, &clause->lead);
}

static bool add_filter(struct clause *clause, const struct setting *filter, struct error *err)
{
    if (!check_choice(filter, err))
        return false;
    for (size_t i = 0; i < COUNT_OF(PLAIN_FILTERS); i++) {
        if (strcmp(filter->key, PLAIN_FILTERS[i].key) == 0) {
            add(clause, PLAIN_FILTERS[i].sql, sql_text(filter->value));
            offer_lead(clause, filter);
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
        offer_lead(clause, filter);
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
    clause->lead.until_ns = time_ns;
    return true;
}

static const char *filter_value(const struct run_query *query, const char *key)
{
    for (size_t i = 0; i < query->filter_count; i++) {
        if (strcmp(query->filters[i].key, key) == 0)
            return query->filters[i].value;
    }
    return "";
}

/* Baselines are looked for by these three, each of which may be common by itself. */
static void offer_setup(struct clause *clause, const struct run_query *query)
{
    const char *device = filter_value(query, "device"), *project = filter_value(query, "project"),
               *benchmark = filter_value(query, "benchmark");
    if (!*device || !*project || !*benchmark)
        return;
    struct buffer setup = {0};
    buffer_print(&setup, "%s %s %s", device, project, benchmark);
    leads_offer_facet(clause->db, "setup", setup.failed ? "" : setup.bytes, &clause->lead);
    buffer_free(&setup);
}

static bool add_query(struct clause *clause, const struct run_query *query, struct error *err)
{
    if (query->cursor && !add_cursor(clause, query->cursor, err))
        return false;
    if (query->near_commit)
        leads_take_commit(clause->db, query->near_commit, &clause->lead);
    offer_setup(clause, query);
    for (size_t i = 0; i < query->filter_count; i++) {
        if (!add_filter(clause, &query->filters[i], err))
            return false;
    }
    return true;
}

struct listed {
    int64_t row, at_ns, step;
};

static int newest_first(const void *one, const void *other)
{
    const struct listed *a = one, *b = other;
    return a->at_ns != b->at_ns ? (a->at_ns < b->at_ns) - (a->at_ns > b->at_ns)
                                : (a->row < b->row) - (a->row > b->row);
}

/* `rows` is as one of SOURCES gives it. It is read to the end of the step that overfills a page. */
static void fill_page(struct db *db, struct rows *rows, size_t limit, struct run_page *out)
{
    struct listed *found = NULL, *last = NULL;
    size_t count = 0;
    while (db_next(db, rows) && (count <= limit || row_int(rows, 2) == last->step) &&
           (last = DB_PUSH(db, found, count)))
        *last = (struct listed){row_int(rows, 0), row_int(rows, 1), row_int(rows, 2)};
    if (count > 1)
        qsort(found, count, sizeof *found, newest_first);
    int64_t *row;
    for (size_t i = 0; i < count && i < limit && (row = DB_PUSH(db, out->rows, out->count)); i++)
        *row = found[i].row;
    if (count > limit && limit > 0)
        snprintf(out->next, sizeof out->next, "%" PRId64 "_%" PRId64, found[limit - 1].at_ns,
                 found[limit - 1].row);
    free(found);
}

static void follow_lead(struct clause *clause, size_t limit, struct run_page *out)
{
    const struct lead *lead = &clause->lead;
    struct buffer sql = {0};
    buffer_print(&sql, "%s AND status != 'importing'%s ORDER BY %s", SOURCES[lead->kind].select,
                 buffer_text(&clause->sql), SOURCES[lead->kind].order);
    clause->args[0] = sql_text(lead->text.bytes);
    clause->args[1] = sql_int(lead->until_ns);
    if (db_checked(clause->db, sql.failed || clause->sql.failed ? NULL : sql.bytes))
        fill_page(clause->db, db_query(clause->db, sql.bytes, clause->args), limit, out);
    buffer_free(&sql);
}

bool list_runs(struct db *db, const struct run_query *query, struct run_page *out,
               struct error *err)
{
    *out = (struct run_page){0};
    if (query->filter_count > LIST_MAX_FILTERS)
        return error_input(err, "a list takes at most %d filters", LIST_MAX_FILTERS);

    struct clause clause = {.db = db, .arg_count = 2, .lead.until_ns = INT64_MAX};
    bool ok = add_query(&clause, query, err);
    if (ok)
        follow_lead(&clause, query->limit, out);
    buffer_free(&clause.sql);
    buffer_free(&clause.lead.text);
    for (size_t i = 0; i < clause.key_count; i++)
        buffer_free(&clause.keys[i]);
    return ok;
}

void list_history(struct db *db, const struct run_head *head, size_t limit, struct run_page *out)
{
    *out = (struct run_page){0};
    struct rows *rows = db_query(
        db,
        "SELECT id, listed_at_ns, id FROM runs WHERE project = ? AND benchmark = ? "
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

bool list_is_interleaved(struct db *db, int64_t run)
{
    bool has_arms = db_int(
        db, "SELECT 1 FROM series INDEXED BY series_with_arms WHERE run = ? AND column_mask & 4",
        ARGS(sql_int(run)));
    return has_arms && (!summaries_is_current(db, run) || list_run_figures(db, run).interleaved);
}
