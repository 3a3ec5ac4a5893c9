#include "daemon/analysis/history/lineage.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/units.h"

static int order_of(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static const struct run_head *head_at(const void *item)
{
    return &(*(const struct entry *const *)item)->run.head;
}

static int64_t run_time(const struct run_head *head)
{
    return head->started_at_ns != TIME_UNKNOWN ? head->started_at_ns : head->received_at_ns;
}

static int by_commit_id(const void *left, const void *right)
{
    const char *a = head_at(left)->fields[FIELD_COMMIT], *b = head_at(right)->fields[FIELD_COMMIT];
    int order = strcasecmp(a, b);
    return order ? order : strcmp(a, b);
}

static int by_run_time(const void *left, const void *right)
{
    const struct run_head *a = head_at(left), *b = head_at(right);
    int order = order_of(run_time(a), run_time(b));
    return order ? order : order_of(a->row, b->row);
}

static int by_commit_time(const void *left, const void *right)
{
    const struct commit *a = left, *b = right;
    return a->at_ns != b->at_ns ? order_of(a->at_ns, b->at_ns)
                                : by_run_time(a->entries, b->entries);
}

static void read_fields(struct commit *commit)
{
    qsort((void *)commit->entries, commit->entry_count, sizeof(struct entry *), by_run_time);
    commit->at_ns = run_time(&commit->entries[0]->run.head);
    for (size_t i = 0; i < commit->entry_count; i++) {
        char *const *fields = commit->entries[i]->run.head.fields;
        int64_t at_ns;
        commit->parent = fields[FIELD_PARENT_COMMIT] ? fields[FIELD_PARENT_COMMIT] : commit->parent;
        if (fields[FIELD_COMMITTED_AT] &&
            timestamp_parse(fields[FIELD_COMMITTED_AT], &at_ns, &(struct error){0})) {
            commit->at_ns = at_ns;
            commit->dated = true;
        }
    }
}

/* Sorting puts an abbreviation just before the longer spellings. */
static void gather(const struct entry **entries, size_t count, struct commits *commits)
{
    qsort((void *)entries, count, sizeof(struct entry *), by_commit_id);
    struct commit *last = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *id = entries[i]->run.head.fields[FIELD_COMMIT];
        if (!last || !field_same_commit(last->id, id)) {
            last = &commits->items[commits->count++];
            last->entries = entries + i;
        }
        last->id = id;
        last->entry_count++;
    }
    for (size_t i = 0; i < commits->count; i++)
        read_fields(&commits->items[i]);
}

bool lineage_is_same(const char *one, const char *other)
{
    return one && other && (*one | ' ') == (*other | ' ') && field_same_commit(one, other);
}

size_t lineage_find(const struct commits *commits, const char *id)
{
    for (size_t i = 0; id && i < commits->count; i++) {
        if (lineage_is_same(commits->items[i].id, id))
            return i;
    }
    return commits->count;
}

/* A rebase gives many commits one time, and clocks can be wrong. So each commit waits for those of
 * its ancestors that have not been placed. A circle of parents is cut where it closes. */
static bool place_parents_first(const struct commits *by_time, struct pool *pool,
                                struct commits *out)
{
    size_t count = by_time->count, *waiting;
    bool *seen;
    if (!POOL_TAKE(pool, out->items, count) || !POOL_TAKE(pool, waiting, count) ||
        !POOL_ZEROS(pool, seen, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t depth = 0;
        for (size_t k = i; k < count && !seen[k];) {
            seen[k] = true;
            waiting[depth++] = k;
            k = lineage_find(by_time, by_time->items[k].parent);
        }
        while (depth > 0)
            out->items[out->count++] = by_time->items[waiting[--depth]];
    }
    return true;
}

bool lineage_order(const struct entry **entries, size_t count, struct pool *pool,
                   struct commits *out)
{
    struct commits by_time = {0};
    *out = (struct commits){0};
    if (!POOL_ZEROS(pool, by_time.items, count))
        return false;
    gather(entries, count, &by_time);
    qsort(by_time.items, by_time.count, sizeof *by_time.items, by_commit_time);
    return place_parents_first(&by_time, pool, out);
}
