#include "daemon/service/baselines.h"

#include <string.h>

#include "daemon/service/lineage.h"
#include "daemon/service/selection_words.h"

static bool is_on_branch(const struct run_head *run, const char *branch)
{
    return run->fields[FIELD_BRANCH] && strcmp(run->fields[FIELD_BRANCH], branch) == 0;
}

static struct search at_ancestor(const struct search *search, const json_t *ancestors, size_t index)
{
    struct search at = *search;
    at.selector =
        (struct selector){SELECT_COMMIT, json_string_value(json_array_get(ancestors, index))};
    return at;
}

static bool is_named_commit(const struct search *search, const json_t *ancestors)
{
    return field_same_commit(json_string_value(json_array_get(ancestors, 0)),
                             search->selector.name);
}

static void say_start(const struct search *search, const json_t *ancestors, struct buffer *text)
{
    const struct run_head *run = search->like;
    const char *start = json_string_value(json_array_get(ancestors, 0));
    if (is_named_commit(search, ancestors))
        say_selector(&(struct selector){SELECT_COMMIT, start}, text);
    else if (is_on_branch(run, search->selector.name) &&
             field_same_commit(start, run->fields[FIELD_PARENT_COMMIT]))
        buffer_print(text, "the parent commit on %.100s", search->selector.name);
    else
        buffer_print(text, "the merge base with %.100s", search->selector.name);
}

static void say_distance(const struct search *search, const json_t *ancestors, size_t distance,
                         struct buffer *text)
{
    if (distance == 0 && is_named_commit(search, ancestors)) {
        buffer_print(text, ", the commit that was asked for.");
        return;
    }
    buffer_print(text, ", ");
    if (distance > 0)
        buffer_print(text, "%zu commit%s before ", distance, distance == 1 ? "" : "s");
    say_start(search, ancestors, text);
    buffer_print(text, "%s",
                 distance > 0 ? ". No nearer commit has runs that compare, so what "
                                "changed in between counts too."
                              : ".");
}

/* The branch may well have runs, and only lack them where this change began. */
static void explain_by_branch(struct db *db, const struct search *search, struct buffer *text)
{
    struct search branch = *search;
    branch.selector.kind = SELECT_BRANCH;
    struct shortlist list = {0};
    shortlist_load(db, &branch, REACH_DEVICE, &list);
    if (list.count > 0 && shortlist_best(&list)->flaw == FLAW_NONE) {
        buffer_print(text, " Branch %.100s has some at other commits; rebase onto one of those.",
                     branch.selector.name);
    } else if (shortlist_exists(db, &branch)) {
        buffer_print(text, " At other commits, ");
        selection_explain(db, &branch, &list, text);
    }
    shortlist_free(&list);
}

static void explain_ancestors(struct db *db, const struct search *search, const json_t *ancestors,
                              struct buffer *text)
{
    size_t count = json_array_size(ancestors);
    if (count == 0) {
        buffer_print(text, "this commit has no ancestor on %.100s.", search->selector.name);
        return;
    }
    struct shortlist list = {0};
    for (size_t i = 0; i < count && list.count < SHORTLIST_MAX_RUNS; i++) {
        struct search at = at_ancestor(search, ancestors, i);
        shortlist_load(db, &at, REACH_BENCHMARK, &list);
    }
    say_start(search, ancestors, text);
    if (count > 1)
        buffer_print(text, ", with the %zu commit%s before it,", count - 1, count == 2 ? "" : "s");
    say_miss(search, &list, text);
    if (list.count == 0)
        explain_by_branch(db, search, text);
    shortlist_free(&list);
}

static void find_among_ancestors(struct db *db, const struct search *search,
                                 const json_t *ancestors, struct baseline *out)
{
    struct selection *selection = &out->selection;
    for (size_t i = 0; i < json_array_size(ancestors) && selection->runs.count == 0; i++) {
        struct search at = at_ancestor(search, ancestors, i);
        struct shortlist list = {0};
        shortlist_load(db, &at, REACH_DEVICE, &list);
        const struct entry *lead = shortlist_best(&list);
        if (lead && lead->flaw == FLAW_NONE) {
            out->distance = (int)i;
            selection_take(&list, lead, true, selection);
            say_distance(search, ancestors, i, &selection->text);
            selection_note_skipped(&list, lead, selection);
        } else {
            selection_count_dropped(&list, selection);
        }
        shortlist_free(&list);
    }
    if (selection->runs.count == 0)
        explain_ancestors(db, search, ancestors, &selection->text);
}

/* Edits not yet committed start from the run's own commit, and so does a branch with no commit of
 * its own yet. Any other run would only be compared with itself. */
static bool may_start_at_own_commit(const struct run_head *run, const char *branch)
{
    return head_is_dirty(run) || (run->fields[FIELD_BRANCH] && !is_on_branch(run, branch));
}

/* Gives a run of the commit to use, and ends the sentence that names it in `why`. */
static const struct entry *choose_on_branch(struct db *db, const struct search *search,
                                            struct shortlist *list, struct buffer *why)
{
    const struct run_head *run = search->like;
    const char *branch = search->selector.name;
    const struct entry *lead;
    size_t steps;
    if (may_start_at_own_commit(run, branch) && (lead = lineage_at(list, head_commit(run)))) {
        buffer_print(why, ", this run's own commit on %.100s.", branch);
    } else if ((lead = lineage_nearest(db, list, run, &steps))) {
        buffer_print(why, ", this run's nearest measured ancestor on %.100s, %zu commit%s back.",
                     branch, steps, steps == 1 ? "" : "s");
    } else {
        bool on_branch = is_on_branch(run, branch);
        lineage_keep_earlier(list, run, on_branch);
        lead = lineage_newest(list);
        buffer_print(why, ", the newest measured on %.100s%s", branch,
                     on_branch ? " before this one." : ". It may not be the merge base.");
    }
    return lead;
}

/* The parent's runs would have been the baseline, even if the lead's are newer. */
static size_t count_dropped_parents(const struct shortlist *list, const struct entry *lead,
                                    const struct run_head *run)
{
    const char *parent = run->fields[FIELD_PARENT_COMMIT];
    size_t count = 0;
    for (const struct entry *entry = lead; entry < list->entries + list->count; entry++)
        count +=
            entry->flaw == FLAW_DROPPED && field_same_commit(head_commit(&entry->head), parent);
    return field_same_commit(head_commit(&lead->head), parent) ? 0 : count;
}

static void find_on_branch(struct db *db, const struct search *search, struct selection *out)
{
    struct shortlist list = {0};
    struct buffer why = {0};
    shortlist_load(db, search, REACH_DEVICE, &list);
    const struct entry *lead = choose_on_branch(db, search, &list, &why);
    if (lead) {
        selection_take(&list, lead, head_commit(&lead->head) != NULL, out);
        buffer_print(&out->text, "%s", buffer_text(&why));
        out->dropped = count_dropped_parents(&list, lead, search->like);
        selection_note_skipped(&list, lead, out);
    } else {
        selection_explain(db, search, &list, &out->text);
    }
    buffer_free(&why);
    shortlist_free(&list);
}

/* A run held against itself would always pass. */
static bool check_is_other(const struct id_list *runs, const struct id_list *found,
                           struct error *err)
{
    for (size_t i = 0; found->count > 0 && i < runs->count; i++) {
        if (strcmp(runs->ids[i], found->ids[0]) == 0)
            return error_input(err, "run %s is being checked; name another", runs->ids[i]);
    }
    return true;
}

bool baselines_find(struct db *db, const struct baseline_query *query, const struct run_head *run,
                    const struct id_list *runs, struct baseline *out, struct error *err)
{
    struct search search = {.like = run, .others = runs, .same_variant = true, .is_check = true};
    out->distance = BASELINE_NO_DISTANCE;
    if (!selector_parse(query->against, &search.selector, err) ||
        (!query->ancestors && !selector_identify(db, &search, err)))
        return false;
    if (query->ancestors)
        find_among_ancestors(db, &search, query->ancestors, out);
    else if (search.selector.kind == SELECT_BRANCH)
        find_on_branch(db, &search, &out->selection);
    else if (!selector_resolve(db, &search, &out->selection, err))
        return false;
    return db_ok(db, err) && check_is_other(runs, &out->selection.runs, err);
}
