#include "daemon/analysis/profile/blame.h"

#include <math.h>

#include "daemon/analysis/profile/lanes.h"
#include "daemon/analysis/profile/tracks.h"

#define NEARLY_AS_BUSY 0.85 /* a thread no busier than the GPU by this was waiting for it */

static void accuse(struct miss *miss, enum wait_cause wait, struct lane lane)
{
    miss->wait = wait;
    miss->wait_ns = lane.busy_ns;
    miss->culprit = lane.culprit;
    miss->culprit_ns = lane.culprit_ns;
}

/* The slices in which Chrome runs a page's code, for traces without sampled stacks. */
static bool runs_script(const char *name)
{
    static const char *const PREFIXES[] = {
        "FunctionCall", "EvaluateScript", "RunMicrotasks", "FireAnimationFrame", "TimerFire", "v8.",
        "V8.",          "MinorGC",        "MajorGC"};
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        if (strncmp(name, PREFIXES[i], strlen(PREFIXES[i])) == 0)
            return true;
    return false;
}

static void accuse_thread(const struct run *run, const struct lanes *lanes, struct miss *miss)
{
    if (lanes->stacks.busy_ns > lanes->thread.busy_ns / 2) {
        accuse(miss, WAIT_JAVASCRIPT, lanes->stacks);
    } else if (lanes->thread.culprit != NO_SERIES) {
        const struct series *culprit = &run->series[lanes->thread.culprit];
        enum wait_cause wait = track_role(culprit->track) == TRACK_GPU_PROCESS ? WAIT_GPU_PROCESS
                               : runs_script(culprit->name)                    ? WAIT_JAVASCRIPT
                                                                               : WAIT_CPU;
        accuse(miss, wait, lanes->thread);
    }
}

/* GPU work that is known only by its frame's number delays the frames after it. */
static struct lane gpu_lane(const struct pace *pace, const struct miss *miss,
                            const struct lanes *before, const struct lanes *lanes)
{
    struct lane backlog = before->gpu, own = lanes->gpu;
    backlog.busy_ns *= pace->gpu_overlap;
    own.busy_ns *= pace->gpu_overlap;
    for (size_t i = 1; i <= miss->lead_in; i++)
        backlog.busy_ns -= (double)pace->frames[miss->position - i].duration_ns;
    struct lane out = backlog.busy_ns > own.busy_ns ? backlog : own;
    out.busy_ns = own.busy_ns + fmax(backlog.busy_ns, 0);
    return out;
}

/* A compilation longer than the budget is enough to miss it, and drivers finish the job unseen at
 * the pipeline's first use. So it is blamed before the GPU's side, though not before other work. */
static bool compile_explains(const struct miss *miss, const struct lane *compile, double budget_ns)
{
    double excess_ns = (double)miss->frame.duration_ns - budget_ns;
    bool other_work = miss->wait == WAIT_JAVASCRIPT || miss->wait == WAIT_CPU;
    if (compile->busy_ns < fmin(excess_ns / 2, budget_ns))
        return false;
    return compile->busy_ns >= miss->wait_ns / 2 || (compile->busy_ns >= budget_ns && !other_work);
}

static void judge(const struct run *run, const struct pace *pace, double budget_ns,
                  const struct lanes *before, const struct lanes *lanes, struct miss *miss)
{
    const struct lane nobody = {0, NO_SERIES, 0};
    struct lane gpu = gpu_lane(pace, miss, before, lanes), compile = lanes->compile;
    accuse(miss, WAIT_UNKNOWN, nobody);
    accuse_thread(run, lanes, miss);
    if (gpu.busy_ns > NEARLY_AS_BUSY * miss->wait_ns)
        accuse(miss, WAIT_GPU, gpu);

    /* What fits in the budget and fills less than half of the frame did not hold it up. */
    double duration_ns = (double)miss->frame.duration_ns;
    if (miss->wait_ns < fmax(fmin(budget_ns, duration_ns / 2), duration_ns / 4))
        accuse(miss, WAIT_UNKNOWN, nobody);

    if (before->compile.culprit_ns > compile.culprit_ns)
        compile = before->compile;
    compile.busy_ns = before->compile.busy_ns + lanes->compile.busy_ns;
    if (compile.busy_ns > 0 && compile_explains(miss, &compile, budget_ns))
        accuse(miss, WAIT_COMPILE, compile);
}

/* The narrowest of the page's own labels that spans most of the wait. */
static size_t user_timing_of(const struct run *run, const struct page *page, double wait_ns)
{
    const struct entry *best = NULL;
    for (size_t i = 0; i < page->count; i++) {
        const struct entry *entry = &page->entries[i];
        if (entry->ns > wait_ns / 2 && (!best || entry->ns <= best->ns) &&
            track_role(run->series[entry->series].track) == TRACK_USER_TIMING)
            best = entry;
    }
    return best ? best->series : NO_SERIES;
}

static size_t compile_before(const struct budget *budget, const struct miss *miss)
{
    const struct miss *last = miss > budget->listed ? miss - 1 : NULL;
    bool follows = last && last->wait == WAIT_COMPILE &&
                   miss->position - last->position <= BUDGET_FRAMES_IN_FLIGHT;
    bool gpu_side =
        miss->wait == WAIT_GPU_PROCESS || miss->wait == WAIT_GPU || miss->wait == WAIT_UNKNOWN;
    return follows && gpu_side ? last->culprit : NO_SERIES;
}

bool blame_misses(const struct profile *profile, const struct pace *pace, struct budget *budget,
                  struct error *err)
{
    struct ledger ledger;
    struct sorter *sorter = NULL;
    bool ok = ledger_make(profile, pace, budget, &ledger, err) && sorter_new(profile, &sorter, err);
    for (size_t i = 0; ok && i < budget->listed_count; i++) {
        struct miss *miss = &budget->listed[i];
        const struct page *page = &ledger.pages[2 * i + 1];
        struct lanes before = sorter_sort(sorter, page - 1), lanes = sorter_sort(sorter, page);
        judge(profile->run, pace, budget->budget_ns, &before, &lanes, miss);
        miss->during = miss->wait == WAIT_JAVASCRIPT
                           ? user_timing_of(profile->run, page, miss->wait_ns)
                           : NO_SERIES;
        miss->after_compile = compile_before(budget, miss);
    }
    sorter_free(sorter);
    ledger_free(&ledger);
    return ok;
}
