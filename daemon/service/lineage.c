#include "daemon/service/lineage.h"

#include <stdlib.h>

#include "common/units.h"
#include "daemon/store/list.h"

enum {
    MAX_STEPS = 1000, /* parents are users' text, and can form a loop */
};

static const struct entry *flawless_with(const struct shortlist *list, enum field field,
                                         const char *commit)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct entry *entry = &list->entries[i];
        if (entry->flaw == FLAW_NONE && field_same_commit(entry->head.fields[field], commit))
            return entry;
    }
    return NULL;
}

const struct entry *lineage_at(const struct shortlist *list, const char *commit)
{
    return flawless_with(list, FIELD_COMMIT, commit);
}

/* Where a commit stands. Its first run counts, so that measuring it again does not move it. */
struct standing {
    int64_t committed_ns; /* or TIME_UNKNOWN */
    int64_t first_run_ns, first_row;
};

static void add_run(struct standing *standing, const struct run_head *head)
{
    const char *committed_at = head->fields[FIELD_COMMITTED_AT];
    if (committed_at && standing->committed_ns == TIME_UNKNOWN)
        timestamp_parse(committed_at, &standing->committed_ns, &(struct error){0});
    int64_t ran_ns =
        head->started_at_ns == TIME_UNKNOWN ? head->received_at_ns : head->started_at_ns;
    if (ran_ns < standing->first_run_ns)
        standing->first_run_ns = ran_ns;
    if (head->row < standing->first_row)
        standing->first_row = head->row;
}

static struct standing standing_of(const struct shortlist *list, const struct run_head *head)
{
    struct standing standing = {TIME_UNKNOWN, INT64_MAX, INT64_MAX};
    add_run(&standing, head);
    for (size_t i = 0; i < list->count; i++) {
        if (field_same_commit(head_commit(&list->entries[i].head), head_commit(head)))
            add_run(&standing, &list->entries[i].head);
    }
    return standing;
}

static int64_t time_of(struct standing standing)
{
    return standing.committed_ns == TIME_UNKNOWN ? standing.first_run_ns : standing.committed_ns;
}

static bool is_newer(struct standing a, struct standing b)
{
    return time_of(a) != time_of(b) ? time_of(a) > time_of(b) : a.first_row > b.first_row;
}

/* Spares standing_of, which reads the whole list, where both commits' own times settle it. */
static bool was_committed_before(const struct run_head *head, struct standing other)
{
    struct standing own = {TIME_UNKNOWN, INT64_MAX, INT64_MAX};
    add_run(&own, head);
    return own.committed_ns != TIME_UNKNOWN && other.committed_ns != TIME_UNKNOWN &&
           own.committed_ns < other.committed_ns;
}

const struct entry *lineage_newest(const struct shortlist *list)
{
    const struct entry *newest = NULL, *child;
    struct standing best = {0};
    for (size_t i = 0; i < list->count; i++) {
        if (list->entries[i].flaw != FLAW_NONE ||
            (newest && was_committed_before(&list->entries[i].head, best)))
            continue;
        struct standing standing = standing_of(list, &list->entries[i].head);
        if (!newest || is_newer(standing, best)) {
            newest = &list->entries[i];
            best = standing;
        }
    }
    /* A rebase gives many commits the same second. */
    for (size_t steps = 0; newest && steps < MAX_STEPS; steps++, newest = child) {
        if (!(child = flawless_with(list, FIELD_PARENT_COMMIT, head_commit(&newest->head))))
            break;
    }
    return newest;
}

/* Without both commits' times, only the order of arrival is safe to rule a baseline out by: a
 * file's started_at may be that of an older recording. */
static bool is_later(struct standing other, struct standing own)
{
    bool dated = other.committed_ns != TIME_UNKNOWN && own.committed_ns != TIME_UNKNOWN;
    return dated ? is_newer(other, own) : other.first_row > own.first_row;
}

void lineage_keep_earlier(struct shortlist *list, const struct run_head *run, bool on_branch)
{
    struct standing own = standing_of(list, run);
    for (size_t i = 0; i < list->count; i++) {
        struct entry *entry = &list->entries[i];
        if (entry->flaw != FLAW_NONE)
            continue;
        if (field_same_commit(head_commit(&entry->head), head_commit(run)) ||
            field_same_commit(entry->head.fields[FIELD_PARENT_COMMIT], head_commit(run)) ||
            (on_branch && !was_committed_before(&entry->head, own) &&
             is_later(standing_of(list, &entry->head), own)))
            entry->flaw = FLAW_NOT_EARLIER;
    }
}

const struct entry *lineage_nearest(struct db *db, const struct shortlist *list,
                                    const struct run_head *run, size_t *steps)
{
    const char *commit = run->fields[FIELD_PARENT_COMMIT];
    const struct entry *found = NULL;
    char *owned = NULL;
    for (*steps = 1; commit && *steps <= MAX_STEPS && !(found = lineage_at(list, commit));
         ++*steps) {
        char *parent = list_parent_commit(db, run->fields[FIELD_PROJECT], commit);
        free(owned);
        commit = owned = parent;
    }
    free(owned);
    return found;
}
