#include "daemon/service/selection_words.h"

#include <stdio.h>
#include <string.h>

#include "daemon/analysis/verdict/fairness.h"

enum {
    MOST_DEVICES_NAMED = 3,
};

static void say_commit(const char *commit, struct buffer *text)
{
    char start[FIELD_SHORTEST_COMMIT + 1];
    snprintf(start, sizeof start, "%.*s", FIELD_SHORTEST_COMMIT, commit);
    buffer_print(text, "%.100s", field_same_commit(start, commit) ? start : commit);
}

void say_selector(const struct selector *selector, struct buffer *text)
{
    static const char *const WORDS[] = {
        [SELECT_WORD] = "",          [SELECT_RUN] = "run ",         [SELECT_BRANCH] = "branch ",
        [SELECT_COMMIT] = "commit ", [SELECT_VARIANT] = "variant ", [SELECT_LATEST] = "",
        [SELECT_PINNED] = "",
    };
    buffer_print(text, "%s", WORDS[selector->kind]);
    if (selector->kind == SELECT_COMMIT)
        say_commit(selector->name, text);
    else
        buffer_print(text, "%.100s", selector->name);
}

static void say_device(const struct run_head *head, struct buffer *text)
{
    const char *gpu = head->fields[FIELD_GPU], *machine = head->fields[FIELD_MACHINE];
    if (gpu && machine)
        buffer_print(text, "%.100s in %.100s", gpu, machine);
    else
        buffer_print(text, "%.100s", gpu ? gpu : machine ? machine : "an unnamed device");
}

static void say_benchmark(const struct run_head *head, struct buffer *text)
{
    const char *project = head->fields[FIELD_PROJECT], *benchmark = head->fields[FIELD_BENCHMARK];
    if (project && strcmp(project, "default") != 0)
        buffer_print(text, "%.100s/", project);
    bool is_default = !benchmark || strcmp(benchmark, "default") == 0;
    buffer_print(text, "%.100s", is_default ? "the default benchmark" : benchmark);
}

void say_setup(const struct run_head *head, struct buffer *text)
{
    say_benchmark(head, text);
    buffer_print(text, " on ");
    say_device(head, text);
}

static void say_variant(const struct run_head *head, struct buffer *text)
{
    const char *variant = head->fields[FIELD_VARIANT];
    buffer_print(text, "%s%.100s", variant ? "variant " : "no variant", variant ? variant : "");
}

void say_runs(const struct run_head *lead, size_t count, struct buffer *text)
{
    if (count == 1)
        buffer_print(text, "1 %srun of ", head_is_dirty(lead) ? "dirty " : "");
    else
        buffer_print(text, "%s%zu runs of ", count == COMPARE_MAX_RUNS ? "the newest " : "", count);
    say_setup(lead, text);
    if (lead->fields[FIELD_VARIANT])
        buffer_print(text, " (variant %.100s)", lead->fields[FIELD_VARIANT]);
    if (head_commit(lead)) {
        buffer_print(text, " at ");
        say_commit(head_commit(lead), text);
    }
}

static void say_devices(const struct shortlist *list, struct buffer *text)
{
    int64_t named[MOST_DEVICES_NAMED];
    size_t count = 0;
    for (const struct entry *entry = list->entries; entry && entry < list->entries + list->count;
         entry++) {
        bool is_new = entry->flaw == FLAW_DEVICE;
        for (size_t i = 0; i < count; i++)
            is_new &= named[i] != entry->head.device;
        if (!is_new)
            continue;
        if (count == MOST_DEVICES_NAMED) {
            buffer_print(text, " and others");
            return;
        }
        buffer_print(text, "%s", count > 0 ? ", " : "");
        say_device(&entry->head, text);
        named[count++] = entry->head.device;
    }
}

static void say_conditions(const struct run_head *head, const struct run_head *other,
                           struct buffer *text)
{
    size_t said = 0;
    for (size_t i = 0; i < head->condition_count; i++) {
        const struct condition *own = &head->conditions[i];
        const char *value = fairness_condition(other, own->name);
        if (!value || strcmp(value, own->value) != 0)
            buffer_print(text, "%s%.100s=%.100s", said++ ? ", " : "", own->name, own->value);
    }
    if (said == 0)
        buffer_print(text, "fewer conditions");
}

/* What `head` has that sets it apart from `other`. */
static void say_trait(enum flaw flaw, const struct run_head *head, const struct run_head *other,
                      struct buffer *text)
{
    if (flaw == FLAW_VARIANT)
        say_variant(head, text);
    else if (flaw == FLAW_TIMING)
        buffer_print(text, "%s timing", fairness_is_capture(head) ? "capture" : "live");
    else
        say_conditions(head, other, text);
}

static void say_unlike(const struct run_head *like, const struct shortlist *list,
                       struct buffer *text)
{
    const struct entry *best = shortlist_best(list);
    if (best->flaw == FLAW_BENCHMARK) {
        buffer_print(text, " has no runs of ");
        say_benchmark(like, text);
        buffer_print(text, ", only of others, such as ");
        say_benchmark(&best->head, text);
    } else if (best->flaw == FLAW_DEVICE) {
        buffer_print(text, " has runs of ");
        say_benchmark(like, text);
        buffer_print(text, " only on ");
        say_devices(list, text);
        buffer_print(text, "; this run is from ");
        say_device(like, text);
        buffer_print(text, ", and different devices are never compared");
    } else {
        buffer_print(text, " has runs of ");
        say_setup(like, text);
        buffer_print(text, " only with ");
        say_trait(best->flaw, &best->head, like, text);
        buffer_print(text, "; this run has ");
        say_trait(best->flaw, like, &best->head, text);
    }
}

void say_miss(const struct search *search, const struct shortlist *list, struct buffer *text)
{
    static const char *const FAULTS[FLAW_NONE + 1] = {
        [FLAW_INTERLEAVED] = "that interleave two arms",
        [FLAW_DIRTY] = "that had uncommitted changes",
        [FLAW_UNFINISHED] = "that are unfinished or empty",
        [FLAW_DROPPED] = "whose samples were dropped to save space",
        [FLAW_NOT_EARLIER] = "at this run's own commit or later",
    };
    const struct entry *best = shortlist_best(list);
    if (best && FAULTS[best->flaw]) {
        buffer_print(text, " has only runs of ");
        say_setup(&best->head, text);
        buffer_print(text, " %s", FAULTS[best->flaw]);
    } else if (best && best->flaw != FLAW_OTHER_SIDE) {
        say_unlike(search->like, list, text);
    } else {
        buffer_print(text, " has no %sruns", best ? "other " : "");
        if (search->like) {
            buffer_print(text, " of ");
            say_benchmark(search->like, text);
        }
    }
    for (size_t i = 0; i < search->scope_count; i++)
        buffer_print(text, "%s%.100s=%.100s", i == 0 ? ", given " : ", ", search->scope[i].key,
                     search->scope[i].value);
    buffer_print(text, ".");
}
