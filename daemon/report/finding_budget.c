#include "daemon/report/finding.h"
#include "daemon/report/labels.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "common/units.h"
#include "daemon/report/values.h"

enum {
    MOST_TOLD = 5,
};

static const struct {
    const char *name, *words;
} WAITS[] = {
    [WAIT_UNKNOWN] = {"unknown", NULL},
    [WAIT_JAVASCRIPT] = {"javascript", "JavaScript"},
    [WAIT_CPU] = {"cpu", "the CPU"},
    [WAIT_GPU_PROCESS] = {"gpu_process", "the browser's GPU process"},
    [WAIT_COMPILE] = {"compile", "a shader compiling"},
    [WAIT_GPU] = {"gpu", "the GPU"},
};

/* The listed frames that share a culprit. */
struct group {
    const struct miss *worst;
    size_t count;
    double excess_ns;
    bool leads; /* no group with the same kind of wait cost more */
};

static size_t gather_groups(const struct budget *budget, struct group *groups)
{
    size_t count = 0;
    for (const struct miss *miss = budget->listed; miss < budget->listed + budget->listed_count;
         miss++) {
        struct group *group = groups;
        while (group < groups + count &&
               (group->worst->wait != miss->wait || group->worst->culprit != miss->culprit))
            group++;
        if (group == groups + count)
            groups[count++] = (struct group){.worst = miss};
        if (miss->frame.duration_ns > group->worst->frame.duration_ns)
            group->worst = miss;
        group->count++;
        group->excess_ns += (double)miss->frame.duration_ns - budget->budget_ns;
    }
    return count;
}

static int group_compare(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    if (a->leads != b->leads)
        return b->leads - a->leads;
    if (a->excess_ns != b->excess_ns)
        return a->excess_ns < b->excess_ns ? 1 : -1;
    return a->worst->position < b->worst->position ? -1 : 1;
}

/* Each kind of wait is told once before any is told twice. */
static void rank_groups(struct group *groups, size_t count)
{
    bool told[COUNT_OF(WAITS)] = {[WAIT_UNKNOWN] = true};
    qsort(groups, count, sizeof *groups, group_compare);
    for (size_t i = 0; i < count; i++) {
        groups[i].leads = !told[groups[i].worst->wait];
        told[groups[i].worst->wait] = true;
    }
    qsort(groups, count, sizeof *groups, group_compare);
}

static void tell_group(struct buffer *text, const struct run *run, const struct group *group)
{
    const struct miss *miss = group->worst;
    if (miss->frame.frame == FRAME_NONE)
        buffer_print(text, " A frame");
    else
        buffer_print(text, " Frame %" PRId64, miss->frame.frame);
    buffer_print(text, " took %s", duration_text((double)miss->frame.duration_ns).text);
    if (miss->wait == WAIT_UNKNOWN)
        buffer_print(text, ", and nothing recorded was busy enough to explain it");
    else
        buffer_print(text, ", waiting on %s", WAITS[miss->wait].words);
    if (miss->culprit != NO_SERIES)
        buffer_print(text, ": %s in %s", duration_text(miss->culprit_ns).text,
                     label_series(run, miss->culprit).text);
    if (miss->during != NO_SERIES)
        buffer_print(text, ", during %s", label_series(run, miss->during).text);
    if (miss->after_compile != NO_SERIES)
        buffer_print(text, ", just after a shader compiled");
    if (group->count > 1)
        buffer_print(text, " (%zu more like it)", group->count - 1);
    buffer_print(text, ".");
}

static void tell_count(struct buffer *text, const struct budget *budget)
{
    struct short_text limit = duration_text(budget->budget_ns);
    buffer_print(text, "%" PRId64 " of %" PRId64 " frames ", budget->missed, budget->frames);
    if (budget->source == BUDGET_TYPICAL)
        buffer_print(text, "took over %s, twice the typical frame.", limit.text);
    else if (budget->source == BUDGET_DISPLAY)
        buffer_print(text, "missed the %s budget of a %.0f Hz display.", limit.text,
                     NS_PER_S / budget->budget_ns);
    else
        buffer_print(text, "missed the %s budget%s.", limit.text,
                     budget->series == NO_SERIES ? " in GPU time alone" : "");
    if (budget->missed > BUDGET_MAX_LISTED)
        buffer_print(text, " The longest %d were examined.", BUDGET_MAX_LISTED);
}

void finding_budget(const struct run *run, const struct summary *summary, json_t **list)
{
    const struct budget *budget = &summary->budget;
    struct group groups[BUDGET_MAX_LISTED];
    struct buffer text = {0};
    size_t count = gather_groups(budget, groups);
    if (count == 0)
        return;
    rank_groups(groups, count);
    tell_count(&text, budget);
    for (size_t i = 0; i < count && i < MOST_TOLD; i++)
        tell_group(&text, run, &groups[i]);
    finding_add(list, "over_budget", &text, run, groups[0].worst->culprit, json_object());
}

static json_t *name_json(const struct run *run, size_t series)
{
    return value_text(series == NO_SERIES ? NULL : run->series[series].name);
}

static json_t *miss_json(const struct run *run, const struct miss *miss)
{
    return json_pack(
        "{s:o, s:o, s:I, s:s, s:o, s:o, s:o, s:o, s:o}", "frame", finding_frame(miss->frame.frame),
        "start_ns", value_time(miss->frame.start_ns), "duration_ns",
        (json_int_t)miss->frame.duration_ns, "cause", WAITS[miss->wait].name, "culprit",
        name_json(run, miss->culprit), "culprit_series", finding_series(run, miss->culprit),
        "culprit_ns", value_number(miss->culprit == NO_SERIES ? NAN : miss->culprit_ns), "during",
        name_json(run, miss->during), "after_compile", name_json(run, miss->after_compile));
}

json_t *finding_budget_data(const struct run *run, const struct budget *budget)
{
    static const char *const SOURCES[] = {
        [BUDGET_GIVEN] = "given",
        [BUDGET_DISPLAY] = "display",
        [BUDGET_TYPICAL] = "typical",
    };
    if (budget->source == BUDGET_NONE)
        return json_null();
    json_t *misses = json_array();
    for (size_t i = 0; i < budget->listed_count; i++)
        value_append(&misses, miss_json(run, &budget->listed[i]));
    return json_pack("{s:o, s:o, s:s, s:o, s:I, s:I, s:o}", "budget_ns",
                     value_number(budget->budget_ns), "on_time_ns",
                     value_number(budget->on_time_ns), "source", SOURCES[budget->source], "series",
                     finding_series(run, budget->series), "frames", (json_int_t)budget->frames,
                     "missed", (json_int_t)budget->missed, "missed_frames", misses);
}
