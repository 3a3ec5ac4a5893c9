#include "daemon/service/shortlist.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/verdict/fairness.h"
#include "daemon/store/list.h"
#include "daemon/store/load.h"
#include "daemon/store/retention.h"

const char *head_commit(const struct run_head *head)
{
    return head->fields[FIELD_COMMIT];
}

bool head_is_dirty(const struct run_head *head)
{
    return head->fields[FIELD_DIRTY] && strcmp(head->fields[FIELD_DIRTY], "true") == 0;
}

bool heads_agree(const struct run_head *a, const struct run_head *b, enum field field)
{
    const char *one = a->fields[field], *other = b->fields[field];
    return one && other ? strcmp(one, other) == 0 : one == other;
}

bool heads_share_benchmark(const struct run_head *a, const struct run_head *b)
{
    return heads_agree(a, b, FIELD_PROJECT) && heads_agree(a, b, FIELD_BENCHMARK);
}

static bool holds(const struct id_list *list, const char *id)
{
    for (size_t i = 0; list && i < list->count; i++) {
        if (strcmp(list->ids[i], id) == 0)
            return true;
    }
    return false;
}

static enum flaw unlikeness(const struct run_head *like, const struct run_head *head,
                            bool same_variant)
{
    if (!heads_share_benchmark(like, head))
        return FLAW_BENCHMARK;
    if (like->device != head->device)
        return FLAW_DEVICE;
    if (same_variant && !heads_agree(like, head, FIELD_VARIANT))
        return FLAW_VARIANT;
    if (!heads_agree(like, head, FIELD_TIMING))
        return FLAW_TIMING;
    return fairness_is_alike(like, head) ? FLAW_NONE : FLAW_CONDITIONS;
}

/* Held against these, a job that had failed would pass when it is run again. */
static bool is_own_repeat(const struct run_head *run, const struct run_head *head)
{
    return run && !head_is_dirty(run) && field_same_commit(head_commit(run), head_commit(head)) &&
           heads_agree(run, head, FIELD_BRANCH);
}

static enum flaw find_flaw(struct db *db, const struct search *search, const struct run_head *head)
{
    /* A branch or a commit names code, and a dirty or an interleaved run measured other code. */
    enum selector_kind kind = search->selector.kind;
    bool names_code = kind == SELECT_BRANCH || kind == SELECT_COMMIT;
    if (holds(search->others, head->id))
        return FLAW_OTHER_SIDE;
    enum flaw flaw = search->like
                         ? unlikeness(search->like, head, names_code && search->same_variant)
                         : FLAW_NONE;
    if (flaw != FLAW_NONE)
        return flaw;
    if (names_code && list_is_interleaved(db, head->row))
        return FLAW_INTERLEAVED;
    if (names_code && head_is_dirty(head))
        return FLAW_DIRTY;
    if (names_code && search->is_check && is_own_repeat(search->like, head))
        return FLAW_NOT_EARLIER;
    if (head->status != RUN_COMPLETE || head->sample_count == 0)
        return FLAW_UNFINISHED;
    return retention_dropped_at(db, head->row) == TIME_UNKNOWN ? FLAW_NONE : FLAW_DROPPED;
}

static size_t add_selector(const struct selector *selector, struct setting *filter)
{
    if (selector->kind == SELECT_BRANCH)
        *filter = (struct setting){"branch", selector->name};
    else if (selector->kind == SELECT_VARIANT)
        *filter = (struct setting){"variant", selector->name};
    else if (selector->kind == SELECT_PINNED)
        *filter = (struct setting){"pinned", "true"};
    else
        return 0;
    return 1;
}

static struct run_page find_rows(struct db *db, const struct search *search, enum reach reach,
                                 size_t limit)
{
    struct setting filters[SEARCH_MAX_SCOPE + 4];
    size_t count = add_selector(&search->selector, filters);
    for (size_t i = 0; i < search->scope_count; i++)
        filters[count++] = search->scope[i];
    const struct run_head *like = search->like;
    if (like && reach != REACH_ALL) {
        filters[count++] = (struct setting){"project", like->fields[FIELD_PROJECT]};
        filters[count++] = (struct setting){"benchmark", like->fields[FIELD_BENCHMARK]};
    }
    char device[24] = "none";
    if (like && like->device != 0)
        snprintf(device, sizeof device, "%" PRId64, like->device);
    if (like && reach == REACH_DEVICE)
        filters[count++] = (struct setting){"device", device};

    struct run_query query = {.filters = filters, .filter_count = count, .limit = limit};
    if (search->selector.kind == SELECT_COMMIT)
        query.near_commit = search->selector.name;
    struct run_page page = {0};
    struct error err;
    if (db_ok(db, &err) && !list_runs(db, &query, &page, &err))
        db_fail(db, &err);
    return page;
}

static void load_entries(struct db *db, const struct search *search, struct run_page page,
                         struct shortlist *list)
{
    const struct selector *selector = &search->selector;
    for (size_t i = 0; i < page.count; i++) {
        struct run_head head;
        load_head_untagged(db, page.rows[i], &head);
        bool named = selector->kind != SELECT_COMMIT ||
                     field_same_commit(head_commit(&head), selector->name);
        struct entry *entry = named ? DB_PUSH(db, list->entries, list->count) : NULL;
        if (entry)
            *entry = (struct entry){head, find_flaw(db, search, &head)};
        else
            run_head_free(&head);
    }
    free(page.rows);
}

void shortlist_load(struct db *db, const struct search *search, enum reach reach,
                    struct shortlist *list)
{
    load_entries(db, search, find_rows(db, search, reach, SHORTLIST_MAX_RUNS), list);
}

void shortlist_free(struct shortlist *list)
{
    for (size_t i = 0; i < list->count; i++)
        run_head_free(&list->entries[i].head);
    free(list->entries);
    *list = (struct shortlist){0};
}

bool shortlist_exists(struct db *db, const struct search *search)
{
    size_t limit = search->selector.kind == SELECT_COMMIT ? SHORTLIST_MAX_RUNS : 1;
    struct shortlist list = {0};
    load_entries(db, search, find_rows(db, search, REACH_BENCHMARK, limit), &list);
    bool exists = list.count > 0;
    shortlist_free(&list);
    return exists;
}

const struct entry *shortlist_best(const struct shortlist *list)
{
    const struct entry *best = NULL;
    for (size_t i = 0; i < list->count; i++) {
        if (!best || list->entries[i].flaw > best->flaw)
            best = &list->entries[i];
    }
    return best;
}
