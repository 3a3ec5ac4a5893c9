#include "daemon/service/selectors.h"

#include <stdio.h>
#include <string.h>

#include "common/wire.h"
#include "daemon/analysis/verdict/fairness.h"
#include "daemon/service/lineage.h"
#include "daemon/service/selection_words.h"
#include "daemon/store/load.h"

static const char *const PREFIXES[] = {
    [SELECT_RUN] = "run:",
    [SELECT_BRANCH] = "branch:",
    [SELECT_COMMIT] = "commit:",
    [SELECT_VARIANT] = "variant:",
};

void selection_free(struct selection *selection)
{
    buffer_free(&selection->text);
    buffer_free(&selection->commit);
}

bool selector_parse(const char *text, struct selector *out, struct error *err)
{
    *out = (struct selector){SELECT_WORD, text};
    if (strcmp(text, "latest") == 0)
        out->kind = SELECT_LATEST;
    if (strcmp(text, "pinned") == 0)
        out->kind = SELECT_PINNED;
    for (enum selector_kind kind = SELECT_RUN; kind <= SELECT_VARIANT; kind++) {
        size_t size = strlen(PREFIXES[kind]);
        if (strncmp(text, PREFIXES[kind], size) == 0)
            *out = (struct selector){kind, text + size};
    }
    if (!*out->name)
        return error_input(err, "\"%s\" names nothing; write it like main or commit:9fceb02", text);
    return field_check("the name", out->name, err);
}

/* Several runs that start with the word count too, so that the user hears of them. */
static bool names_something(struct db *db, const struct search *search)
{
    if (search->selector.kind != SELECT_RUN)
        return shortlist_exists(db, search);
    struct error err;
    return load_find_run(db, search->selector.name, &(int64_t){0}, &err) || err.kind == ERROR_INPUT;
}

bool selector_identify(struct db *db, struct search *search, struct error *err)
{
    struct selector *selector = &search->selector;
    if (selector->kind != SELECT_WORD)
        return true;
    struct search trial = *search;
    for (enum selector_kind kind = SELECT_RUN; kind <= SELECT_VARIANT; kind++) {
        trial.selector.kind = kind;
        if (!names_something(db, &trial))
            continue;
        if (selector->kind != SELECT_WORD)
            return error_input(err, "\"%.80s\" is ambiguous; write %s%.80s or %s%.80s",
                               selector->name, PREFIXES[selector->kind], selector->name,
                               PREFIXES[kind], selector->name);
        selector->kind = kind;
        if (kind == SELECT_RUN && wire_id_parse(selector->name, &(uint64_t){0}))
            break;
    }
    return db_ok(db, err);
}

/* Two dirty runs of one commit may have measured different edits. */
static bool is_repeat(const struct run_head *lead, const struct run_head *head)
{
    bool same_code = head_commit(lead) ? field_same_commit(head_commit(lead), head_commit(head))
                                       : !head_commit(head);
    return same_code && !head_is_dirty(lead) && !head_is_dirty(head) &&
           heads_agree(lead, head, FIELD_VARIANT) && heads_share_benchmark(lead, head) &&
           lead->device == head->device && fairness_is_alike(lead, head);
}

void selection_take(const struct shortlist *list, const struct entry *lead, bool with_repeats,
                    struct selection *out)
{
    struct id_list *runs = &out->runs;
    for (size_t i = 0; i < list->count && runs->count < COMPARE_MAX_RUNS; i++) {
        const struct entry *entry = &list->entries[i];
        if (entry == lead ||
            (with_repeats && entry->flaw == FLAW_NONE && is_repeat(&lead->head, &entry->head)))
            memcpy(runs->ids[runs->count++], entry->head.id, sizeof entry->head.id);
    }
    if (head_commit(&lead->head))
        buffer_print(&out->commit, "%s", head_commit(&lead->head));
    say_runs(&lead->head, runs->count, &out->text);
}

static size_t count_skipped(const struct shortlist *list, const struct entry *lead, enum flaw flaw)
{
    size_t count = 0;
    for (const struct entry *entry = list->entries; entry && entry < list->entries + list->count;
         entry++)
        count += entry->flaw == flaw &&
                 (!lead || entry < lead ||
                  field_same_commit(head_commit(&entry->head), head_commit(&lead->head)));
    return count;
}

void selection_count_dropped(const struct shortlist *list, struct selection *out)
{
    out->dropped += count_skipped(list, NULL, FLAW_DROPPED);
}

void selection_note_skipped(const struct shortlist *list, const struct entry *lead,
                            struct selection *out)
{
    size_t count =
        count_skipped(list, lead, FLAW_DIRTY) + count_skipped(list, lead, FLAW_UNFINISHED);
    if (count > 0)
        buffer_print(&out->text, " Left out: %zu dirty or unfinished run%s.", count,
                     count == 1 ? "" : "s");
    count = out->dropped + count_skipped(list, lead, FLAW_DROPPED);
    if (count > 0)
        buffer_print(&out->text, " Left out: %zu run%s whose samples were dropped.", count,
                     count == 1 ? "" : "s");
}

static bool tells_why(const struct shortlist *list)
{
    return list->count > 0 && shortlist_best(list)->flaw != FLAW_OTHER_SIDE;
}

static void say_place(const struct selector *selector, struct buffer *text)
{
    if (selector->kind == SELECT_LATEST || selector->kind == SELECT_PINNED)
        buffer_print(text, "%s",
                     selector->kind == SELECT_LATEST ? "the database" : "the pinned set");
    else
        say_selector(selector, text);
}

void selection_explain(struct db *db, const struct search *search, const struct shortlist *near,
                       struct buffer *text)
{
    /* A word that is unknown in this benchmark is most often a branch. */
    struct search wider = *search;
    if (wider.selector.kind == SELECT_WORD)
        wider.selector.kind = SELECT_BRANCH;
    struct shortlist far = {0};
    for (enum reach reach = REACH_BENCHMARK; reach <= REACH_ALL; reach++) {
        if (search->like && !tells_why(near) && !tells_why(&far))
            shortlist_load(db, &wider, reach, &far);
    }
    say_place(&search->selector, text);
    say_miss(search, tells_why(&far) ? &far : near, text);
    shortlist_free(&far);
}

static bool refuse_mixture(const struct selector *selector, const struct run_head *one,
                           const struct run_head *other, struct error *err)
{
    struct buffer text = {0};
    say_place(selector, &text);
    buffer_print(&text, " has runs of ");
    say_setup(one, &text);
    buffer_print(&text, " and of ");
    say_setup(other, &text);
    error_input(err, "%s; choose with project, benchmark, gpu, machine or device",
                buffer_text(&text));
    buffer_free(&text);
    return false;
}

/* Picking one of several benchmarks, devices or commits would be a guess. */
static bool check_is_plain(const struct selector *selector, const struct shortlist *list,
                           const struct run_head *lead, struct error *err)
{
    for (size_t i = 0; selector->kind != SELECT_LATEST && i < list->count; i++) {
        const struct run_head *head = &list->entries[i].head;
        if (list->entries[i].flaw != FLAW_NONE)
            continue;
        if (!heads_share_benchmark(lead, head) || lead->device != head->device)
            return refuse_mixture(selector, lead, head, err);
        if (selector->kind == SELECT_COMMIT &&
            !field_same_commit(head_commit(lead), head_commit(head)))
            return error_input(err, "several commits start with %.80s; give more digits",
                               selector->name);
    }
    return true;
}

static bool take_best(const struct selector *selector, const struct shortlist *list,
                      struct selection *out, struct error *err)
{
    enum selector_kind kind = selector->kind;
    const struct entry *lead = kind == SELECT_BRANCH ? lineage_newest(list) : shortlist_best(list);
    if (!check_is_plain(selector, list, &lead->head, err))
        return false;
    /* Without a commit, only a shared variant says that two runs measured the same code. */
    bool with_repeats =
        kind == SELECT_VARIANT || (kind != SELECT_LATEST && head_commit(&lead->head));
    selection_take(list, lead, with_repeats, out);
    if (kind == SELECT_BRANCH)
        buffer_print(&out->text, ", the newest measured on %.100s", selector->name);
    buffer_print(&out->text, ".");
    selection_note_skipped(list, lead, out);
    return true;
}

static bool take_run(struct db *db, const char *id, struct selection *out, struct error *err)
{
    struct entry entry = {.flaw = FLAW_NONE};
    if (!load_find_run(db, id, &entry.head.row, err))
        return false;
    load_head(db, entry.head.row, &entry.head);
    selection_take(&(struct shortlist){&entry, 1}, &entry, false, out);
    buffer_print(&out->text, ".");
    run_head_free(&entry.head);
    return db_ok(db, err);
}

bool selector_resolve(struct db *db, const struct search *search, struct selection *out,
                      struct error *err)
{
    if (search->selector.kind == SELECT_RUN)
        return take_run(db, search->selector.name, out, err);
    struct shortlist list = {0};
    if (search->selector.kind != SELECT_WORD)
        shortlist_load(db, search, REACH_DEVICE, &list);
    bool ok = db_ok(db, err);
    if (ok && list.count > 0 && shortlist_best(&list)->flaw == FLAW_NONE)
        ok = take_best(&search->selector, &list, out, err);
    else if (ok)
        selection_explain(db, search, &list, &out->text);
    shortlist_free(&list);
    return ok && db_ok(db, err);
}
