/* After any edits, the catalog must give what reading every run would give. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "daemon/store/catalog.h"
#include "daemon/store/edit.h"
#include "daemon/store/list.h"
#include "daemon/store/migrate.h"

enum {
    RUNS = 24,
    ROUNDS = 8,
    EDITS = 60,
    PAGE = 3,
};

#define LONG_TEXT                                                                                  \
    "a text that is longer than any term in the catalog, so that only the run itself can tell "    \
    "whether it matches: \xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9"

static const struct setting EDITED[] = {
    {"benchmark", "sponza"},
    {"benchmark", ""},
    {"branch", "main"},
    {"branch", ""},
    {"variant", "fast"},
    {"commit", "abcd111"},
    {"commit", "abcd1112"},
    {"commit", "abcd222"},
    {"dirty", "true"},
    {"dirty", ""},
    {"timing", "capture"},
    {"gpu", "Apple M3"},
    {"gpu", "H100"},
    {"gpu", ""},
    {"title", "Say \"Bloom\" OR not*"},
    {"title", LONG_TEXT "1"},
    {"title", LONG_TEXT "2"},
    {"tag", "nightly"},
    {"condition.size", "4K"},
    {"condition.size", "8K"},
    {"condition.size", ""},
};

/* ?1 is a run, and ?2 a random number. Times tie, and lie within and across the search's steps. */
static const char *const CHANGES[] = {
    "UPDATE runs SET started_at_ns = (?2 % 9 - 2) * 1500000000 WHERE id = ?1",
    "UPDATE runs SET status = iif(?2 % 4, 'complete', 'recording') WHERE id = ?1",
    "UPDATE runs SET pinned = ?2 % 2 WHERE id = ?1",
    "DELETE FROM tags WHERE run = ?1 AND ?2 % 2",
    "DELETE FROM runs WHERE id = ?1 AND ?2 % 8 = 0",
};

static const char *const SUMMARISING[] = {
    "UPDATE runs SET summary_revision = revision WHERE id = ?1 AND ?2 NOT NULL",
    "REPLACE INTO summaries (run, frames, interleaved, digest, document)"
    " SELECT id, 1, ?2 % 5 = 0, '', '' FROM runs WHERE id = ?1",
    "REPLACE INTO states (run, number, label, share)"
    " SELECT id, ?2 % 3, iif(?2 % 2, 'hot', 'cool'), 0.5 FROM runs WHERE id = ?1",
};

#define CLEAN " FROM runs WHERE status = 'complete' AND dirty IS NOT 'true'"
#define LINE "project, benchmark, coalesce(device, 0), branch, variant"

static const struct {
    const char *kept, *counted;
} TALLIES[] = {
    {"SELECT * FROM device_benchmarks",
     "SELECT coalesce(device, 0), project, benchmark, count(*) FROM runs"
     " WHERE status != 'importing' GROUP BY 1, 2, 3"},
    {"SELECT * FROM device_states",
     "SELECT coalesce(device, 0), label, count(DISTINCT run) FROM runs JOIN states ON run = id"
     " WHERE status != 'importing' GROUP BY 1, 2"},
    {"SELECT " LINE ", commits, at_ns FROM history_lines",
     "SELECT " LINE ", count(DISTINCT substr(\"commit\", 1, 7)), max(listed_at_ns)" CLEAN
     " AND \"commit\" NOT NULL GROUP BY " LINE},
    {"SELECT run FROM latest_results",
     "SELECT first_value(id) OVER (PARTITION BY " LINE ", timing"
     " ORDER BY listed_at_ns DESC, id DESC)" CLEAN
     " AND id IN (SELECT run FROM summaries WHERE NOT interleaved)"},
    {"SELECT * FROM steady_states",
     "SELECT project, benchmark, device, steady_state, count(*) FROM catalog_source"
     " WHERE steady_state NOT NULL GROUP BY 1, 2, 3, 4"},
    {"SELECT * FROM facets", "SELECT value, at_ns, run FROM catalog_source, json_each(terms)"},
    {"SELECT words FROM search", "SELECT words FROM catalog_source"},
};

static const struct {
    struct setting filters[3];
    const char *where;
} LISTS[] = {
    {{{0}}, "true"},
    {{{"branch", "main"}}, "branch = 'main'"},
    {{{"branch", ""}}, "branch IS NULL"},
    {{{"commit", "abcd1"}}, "\"commit\" LIKE 'abcd1%'"},
    {{{"commit", "ab"}}, "\"commit\" NOT NULL"},
    {{{"gpu", "M3"}}, "gpu = 'Apple M3'"},
    {{{"pinned", "true"}, {"status", "complete"}}, "pinned AND status = 'complete'"},
    {{{"pinned", "false"}}, "NOT pinned"},
    {{{"title", LONG_TEXT "2"}}, "title LIKE '%2'"},
    {{{"tag", "nightly"}}, "id IN (SELECT run FROM tags)"},
    {{{"state", "hot"}}, "id IN (SELECT run FROM states WHERE label = 'hot')"},
    {{{"condition.size", "8K"}}, "id IN (SELECT run FROM conditions WHERE value = '8K')"},
    {{{"project", "default"}, {"benchmark", "default"}, {"device", "none"}},
     "benchmark = 'default' AND device IS NULL"},
    {{{"q", "DEFAULT"}}, "true"},
    {{{"q", "m\" or not*"}}, "title LIKE 'Say%'"},
    {{{"q", "ightl"}, {"variant", "fast"}}, "variant = 'fast' AND id IN (SELECT run FROM tags)"},
    {{{"q", "\xc3\xa9\xc3\xa9"}}, "title LIKE 'a text%'"},
};

static int64_t draw(uint64_t *seed, size_t count)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)((*seed >> 33) % count);
}

static void assert_no_fault(struct db *db)
{
    struct error err;
    if (!db_ok(db, &err))
        fail_msg("%s", err.message);
}

static void edit_at_random(struct db *db, uint64_t *seed)
{
    int64_t run = db_int(db, "SELECT id FROM runs ORDER BY id LIMIT 1 OFFSET ?",
                         ARGS(sql_int(draw(seed, RUNS))));
    const struct sql_value *args = ARGS(sql_int(run), sql_int(draw(seed, 1000)));
    const struct setting *field = &EDITED[draw(seed, COUNT_OF(EDITED))];
    int64_t kind = run == 0 ? -1 : draw(seed, 6);
    if (kind == 0 || kind == 1)
        db_run(db, CHANGES[draw(seed, COUNT_OF(CHANGES))], args);
    for (size_t i = 0; kind == 2 && i < COUNT_OF(SUMMARISING); i++)
        db_run(db, SUMMARISING[i], args);
    if (kind > 2)
        assert_true(edit_field(db, run, field->key, field->value, &(struct error){0}));
}

/* Calls `check` after each round of edits. It says how many rows it compared, by case. */
static void edit_and_check(size_t cases, int64_t (*check)(struct db *, size_t))
{
    struct db *db;
    struct error err;
    uint64_t seed = 9;
    int64_t compared[COUNT_OF(LISTS)] = {0};
    assert_true(db_open(":memory:", true, &db, &err) && migrate(db, &err));
    for (int i = 0; i < RUNS; i++)
        db_run(db,
               "INSERT INTO runs (uid, status, received_at_ns)"
               " VALUES (?1, iif(?1 % 8, 'complete', 'importing'), 0)",
               ARGS(sql_int(i)));
    for (int round = 0; round < ROUNDS; round++) {
        db_run(db, "BEGIN", NULL);
        for (int i = 0; i < EDITS; i++) {
            edit_at_random(db, &seed);
            if (draw(&seed, 2))
                catalog_file(db);
        }
        catalog_file(db);
        for (size_t i = 0; i < cases; i++)
            compared[i] += check(db, i);
        assert_no_fault(db);
        assert_true(db_commit(db, &err));
    }
    for (size_t i = 0; i < cases; i++)
        assert_true(compared[i] > 0);
    db_close(db);
}

static int64_t count_missing(struct db *db, const char *all, const char *some)
{
    char sql[1024];
    snprintf(sql, sizeof sql, "SELECT count(*) FROM (SELECT * FROM (%s) EXCEPT %s)", all, some);
    return db_int(db, sql, NULL);
}

static int64_t check_tally(struct db *db, size_t index)
{
    const char *kept = TALLIES[index].kept, *counted = TALLIES[index].counted;
    if (count_missing(db, kept, counted) + count_missing(db, counted, kept) > 0)
        fail_msg("%s is out of date", kept);
    return db_next(db, db_query(db, kept, NULL));
}

static void tallies_follow_every_edit(void **state)
{
    (void)state;
    edit_and_check(COUNT_OF(TALLIES), check_tally);
}

static int64_t check_list(struct db *db, size_t index)
{
    char sql[256];
    snprintf(sql, sizeof sql,
             "SELECT id FROM runs WHERE status != 'importing' AND %s"
             " ORDER BY listed_at_ns DESC, id DESC",
             LISTS[index].where);
    struct rows *expected = db_query(db, sql, NULL);
    struct run_query query = {.filters = LISTS[index].filters, .limit = PAGE};
    while (query.filter_count < COUNT_OF(LISTS->filters) && query.filters[query.filter_count].key)
        query.filter_count++;
    int64_t listed = 0;
    struct run_page last;
    for (struct run_page page; !query.cursor || *query.cursor; query.cursor = last.next) {
        assert_true(list_runs(db, &query, &page, &(struct error){0}));
        assert_no_fault(db);
        for (size_t i = 0; i < page.count; i++, listed++) {
            if (!db_next(db, expected) || row_int(expected, 0) != page.rows[i])
                fail_msg("the list where %s has a wrong run", LISTS[index].where);
        }
        free(page.rows);
        last = page;
    }
    if (db_next(db, expected))
        fail_msg("the list where %s lacks a run", LISTS[index].where);
    return listed;
}

static void lists_give_every_match_once_and_newest_first(void **state)
{
    (void)state;
    edit_and_check(COUNT_OF(LISTS), check_list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tallies_follow_every_edit),
        cmocka_unit_test(lists_give_every_match_once_and_newest_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
