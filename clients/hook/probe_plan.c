#include "clients/hook/probe_plan.h"

#include <stdio.h>
#include <string.h>

#include "clients/hook/chance.h"

#define MOST_SHARE 0.018 /* of the app's GPU time; the rest of 2% covers a probe that runs long */
#define USUAL_SHARE 0.016
#define MOST_CHANCE 0.5
#define FIRST_COST_NS 400e3 /* of both, until they have run */

enum {
    SMOOTHING_FRAMES = 32, /* or probes would follow each heavy frame */
    SMOOTHING_ROUNDS = 4,
    STEPS = 32768, /* a chain's time follows the clock, and not the GPU's width */
};

/* Reads are in step with each family's memory bandwidth. The first match holds. */
static const struct family {
    const char *word;
    uint32_t steps, read_kib, memory_kib;
} FAMILIES[] = {
    {"llvmpipe", 2048, 128, 1 << 10}, /* a CPU */
    {"NVIDIA H", STEPS, 128 << 10, 256 << 10},
    {"NVIDIA GH", STEPS, 128 << 10, 256 << 10},
    {"NVIDIA B", STEPS, 128 << 10, 256 << 10},
    {"NVIDIA A100", STEPS, 128 << 10, 256 << 10},
    {"NVIDIA", STEPS, 32 << 10, 128 << 10},
    {"Apple A", STEPS, 4 << 10, 64 << 10},
    {" Ultra", STEPS, 64 << 10, 256 << 10},
    {" Max", STEPS, 32 << 10, 128 << 10},
    {" Pro", STEPS, 16 << 10, 64 << 10},
    {"Radeon", STEPS, 16 << 10, 64 << 10},
    {"", STEPS, 8 << 10, 64 << 10},
};

static const struct family *family_of(const char *gpu)
{
    const struct family *family = FAMILIES;
    while (!strstr(gpu, family->word))
        family++;
    return family;
}

uint32_t probe_size(enum probe_kind kind, const char *gpu)
{
    return kind == PROBE_ARITHMETIC ? family_of(gpu)->steps : family_of(gpu)->read_kib;
}

uint32_t probe_memory_kib(const char *gpu)
{
    return family_of(gpu)->memory_kib;
}

void probe_name(enum probe_kind kind, const char *gpu, char name[PROBE_NAME_BYTES])
{
    bool is_chain = kind == PROBE_ARITHMETIC;
    snprintf(name, PROBE_NAME_BYTES, "%s probe, %u %s", is_chain ? "arithmetic" : "bandwidth",
             (unsigned)probe_size(kind, gpu), is_chain ? "steps" : "KiB");
}

static int64_t end_of(struct probe_interval interval)
{
    return interval.start_ns + interval.duration_ns;
}

/* Buffers overlap, and the time that they share is earned once. */
void probe_plan_earn(struct probe_plan *plan, struct probe_interval work)
{
    if (work.duration_ns < 0)
        return;
    plan->recent_work[plan->work_count++ % PROBE_RECENT_WORK] = work;
    int64_t from_ns = work.start_ns > plan->busy_until_ns ? work.start_ns : plan->busy_until_ns;
    if (end_of(work) > from_ns) {
        plan->app_ns += end_of(work) - from_ns;
        plan->busy_until_ns = end_of(work);
    }
}

static void smooth(double *mean, double value, uint64_t count, uint64_t most_count)
{
    *mean += (value - *mean) / (double)(count < most_count ? count : most_count);
}

bool probe_plan_draws(struct probe_plan *plan, bool can)
{
    smooth(&plan->frame_ns, (double)(plan->app_ns - plan->counted_ns), ++plan->frames,
           SMOOTHING_FRAMES);
    plan->counted_ns = plan->app_ns;
    double cost_ns = plan->cost_ns > 0 ? plan->cost_ns : FIRST_COST_NS;
    double toss = chance_at(plan->seed, plan->frames);
    double owed_ns = (double)plan->spent_ns + (double)(plan->unpaid + 1) * cost_ns;
    bool draws = can && owed_ns <= MOST_SHARE * (double)plan->app_ns && toss < MOST_CHANCE &&
                 toss < USUAL_SHARE * plan->frame_ns / cost_ns;
    plan->unpaid += draws;
    return draws;
}

void probe_plan_pay(struct probe_plan *plan, const struct probe_interval took[PROBE_KINDS])
{
    double cost_ns = 0;
    for (enum probe_kind kind = 0; kind < PROBE_KINDS; kind++)
        cost_ns += took[kind].duration_ns < 0 ? FIRST_COST_NS / 2 : (double)took[kind].duration_ns;
    plan->unpaid--;
    plan->spent_ns += (int64_t)cost_ns;
    smooth(&plan->cost_ns, cost_ns, ++plan->rounds, SMOOTHING_ROUNDS);
}

bool probe_plan_is_past(const struct probe_plan *plan, struct probe_interval reading)
{
    return plan->busy_until_ns > end_of(reading);
}

bool probe_plan_was_alone(const struct probe_plan *plan, struct probe_interval reading)
{
    for (size_t i = 0; i < PROBE_RECENT_WORK && i < plan->work_count; i++) {
        struct probe_interval work = plan->recent_work[i];
        if (work.start_ns < end_of(reading) && reading.start_ns < end_of(work))
            return false;
    }
    return true;
}
