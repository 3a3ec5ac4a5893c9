#include "daemon/analysis/profile/budget.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/analysis/profile/blame.h"

enum {
    LEAST_TYPICAL = 30, /* frames, for their median to stand as a budget */
};

static void choose_budget(const struct run *run, const struct pace *pace, struct budget *out)
{
    const char *given = run->head.fields[FIELD_BUDGET_NS];
    double given_ns = given ? (double)strtoll(given, NULL, 10) : 0;
    if (pace->count == 0)
        return;
    if (given_ns > 0) {
        out->source = BUDGET_GIVEN;
        out->budget_ns = given_ns;
    } else if (!isnan(pace->display_ns)) {
        out->source = BUDGET_DISPLAY;
        out->budget_ns = round(pace->display_ns);
    } else if (pace->count >= LEAST_TYPICAL && pace->median_ns > 0) {
        out->source = BUDGET_TYPICAL;
        out->budget_ns = 2 * pace->median_ns;
    }
}

/* A frame that only jitters about the display's period was still shown on time. */
static double longest_on_time(const struct pace *pace, double budget_ns)
{
    if (!(fabs(budget_ns / pace->display_ns - 1) < 0.05))
        return budget_ns;
    double jitter = fmin(fmax(8 * pace->jitter_ns / pace->display_ns, 0.05), 0.5);
    return pace->display_ns * (1 + jitter);
}

/* Returns the duration that a frame must exceed to be listed from now on. */
static int64_t list_miss(struct budget *budget, struct miss miss)
{
    struct miss *all = budget->listed;
    if (budget->listed_count == BUDGET_MAX_LISTED) {
        size_t shortest = 0;
        for (size_t i = 1; i < BUDGET_MAX_LISTED; i++)
            shortest = all[i].frame.duration_ns <= all[shortest].frame.duration_ns ? i : shortest;
        memmove(all + shortest, all + shortest + 1,
                (--budget->listed_count - shortest) * sizeof miss);
    }
    all[budget->listed_count++] = miss;

    int64_t least_ns = budget->listed_count == BUDGET_MAX_LISTED ? INT64_MAX : 0;
    for (size_t i = 0; i < budget->listed_count; i++)
        least_ns = least_of(least_ns, all[i].frame.duration_ns);
    return least_ns;
}

static void list_misses(const struct pace *pace, struct budget *budget)
{
    budget->on_time_ns = longest_on_time(pace, budget->budget_ns);
    int64_t least_ns = 0;
    for (size_t i = 0, on_time = 0; i < pace->count; i++) {
        struct sample frame = pace->frames[i];
        if ((double)frame.duration_ns <= budget->on_time_ns) {
            on_time += on_time < BUDGET_FRAMES_IN_FLIGHT;
            continue;
        }
        budget->missed++;
        if (frame.duration_ns > least_ns)
            least_ns =
                list_miss(budget, (struct miss){.frame = frame, .position = i, .lead_in = on_time});
        on_time = 0;
    }
}

bool budget_check(const struct profile *profile, const struct pace *pace, struct budget *out,
                  struct error *err)
{
    *out = (struct budget){.series = pace->series, .frames = (int64_t)pace->count};
    choose_budget(profile->run, pace, out);
    if (out->source != BUDGET_NONE)
        list_misses(pace, out);
    return out->listed_count == 0 || blame_misses(profile, pace, out, err);
}
