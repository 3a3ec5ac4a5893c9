#include "daemon/analysis/verdict/fairness.h"

#include <math.h>
#include <string.h>

#define LOCK_SLACK 0.05   /* of a run may lie outside its lock, as a sampler starts late */
#define LOCKED_CLOCK 0.01 /* a locked clock's readings may differ by this much */

static bool texts_differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

bool fairness_is_capture(const struct run_head *head)
{
    return head->fields[FIELD_TIMING] && strcmp(head->fields[FIELD_TIMING], "capture") == 0;
}

const char *fairness_condition(const struct run_head *head, const char *name)
{
    for (size_t i = 0; i < head->condition_count; i++) {
        if (strcmp(head->conditions[i].name, name) == 0)
            return head->conditions[i].value;
    }
    return NULL;
}

bool fairness_is_shared(const struct run_head *head)
{
    const char *value = fairness_condition(head, FIELD_SHARED_GPU);
    return value && strcmp(value, FIELD_SHARED_GPU_YES) == 0;
}

bool fairness_differs_in_sharing(const struct fairness *fairness)
{
    return fairness->mismatch == MISMATCH_CONDITION &&
           strcmp(fairness->condition, FIELD_SHARED_GPU) == 0 &&
           fairness_is_shared(&fairness->runs[0]->head) !=
               fairness_is_shared(&fairness->runs[1]->head);
}

static const char *condition_unmet(const struct run_head *wanted, const struct run_head *other)
{
    for (size_t i = 0; i < wanted->condition_count; i++) {
        const char *value = fairness_condition(other, wanted->conditions[i].name);
        if (!value || texts_differ(value, wanted->conditions[i].value))
            return wanted->conditions[i].name;
    }
    return NULL;
}

static const char *differing_condition(const struct run_head *a, const struct run_head *b)
{
    const char *name = condition_unmet(a, b);
    return name ? name : condition_unmet(b, a);
}

bool fairness_is_alike(const struct run_head *a, const struct run_head *b)
{
    return fairness_is_capture(a) == fairness_is_capture(b) && !differing_condition(a, b);
}

/* The values that a field took. Both ends are NAN if it was never known. */
static struct range values_of(const struct run *run, enum state_field field)
{
    struct range values = {NAN, NAN};
    for (size_t i = 0; i < run->reading_count; i++) {
        if (run->readings[i].field == field) {
            values.low = fmin(values.low, run->readings[i].value);
            values.high = fmax(values.high, run->readings[i].value);
        }
    }
    return values;
}

double fairness_highest(const struct run *run, enum state_field field)
{
    return values_of(run, field).high;
}

/* The share of the reel during which the run says that it is locked. */
static double locked_share(const struct reel *reel)
{
    const struct run *run = reel->run;
    if (!reel->starts_ns || reel->count < 2)
        return values_of(run, STATE_LOCKED).low == 1;
    int64_t first = reel->starts_ns[0], end = reel->starts_ns[reel->count - 1] + 1;
    int64_t locked_ns = 0, until = end;
    for (size_t i = run->reading_count; i-- > 0;) {
        const struct reading *reading = &run->readings[i];
        if (reading->field != STATE_LOCKED)
            continue;
        int64_t from = reading->start_ns > first ? reading->start_ns : first;
        int64_t to =
            reading->end_ns != TIME_UNKNOWN && reading->end_ns < until ? reading->end_ns : until;
        locked_ns += reading->value == 1 && to > from ? to - from : 0;
        until = from < until ? from : until;
    }
    return (double)locked_ns / (double)(end - first);
}

static struct lock lock_of(const struct take *take)
{
    struct range level = values_of(take->run, STATE_LEVEL),
                 clock = values_of(take->run, STATE_CLOCK_MHZ);
    struct lock lock = {
        .level = level.low == level.high ? level.low : NAN,
        .clock_mhz = clock.high <= clock.low * (1 + LOCKED_CLOCK) ? clock.high : NAN,
    };
    bool named = isnan(level.low) ? !isnan(lock.clock_mhz) : !isnan(lock.level);
    lock.held = named && locked_share(&take->reel) >= 1 - LOCK_SLACK;
    return lock;
}

/* How far apart two locks are: 0 if equal, NAN if they do not say the same kind of thing. */
static double lock_gap(const struct lock *a, const struct lock *b)
{
    if (!a->held || !b->held)
        return NAN;
    if (!isnan(a->level) && !isnan(b->level))
        return fabs(a->level - b->level);
    double gap = fabs(log(a->clock_mhz / b->clock_mhz));
    return gap <= LOCKED_CLOCK ? 0 : gap;
}

static enum mismatch find_mismatch(const struct run_head *a, const struct run_head *b)
{
    if (a->device && b->device && a->device != b->device)
        return MISMATCH_DEVICE;
    if (texts_differ(a->fields[FIELD_BENCHMARK], b->fields[FIELD_BENCHMARK]))
        return MISMATCH_BENCHMARK;
    if (fairness_is_capture(a) != fairness_is_capture(b))
        return MISMATCH_TIMING;
    return differing_condition(a, b) ? MISMATCH_CONDITION : MISMATCH_NONE;
}

static bool modes_differ(const struct run *a, const struct run *b)
{
    return fabs(fairness_highest(a, STATE_THERMAL) - fairness_highest(b, STATE_THERMAL)) > 0 ||
           (fairness_highest(a, STATE_LOW_POWER) == 1) !=
               (fairness_highest(b, STATE_LOW_POWER) == 1);
}

/* The take that the others are held against. One that names no device would match every device. */
static const struct take *reference_take(const struct take *const *takes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (takes[i]->run->head.device)
            return takes[i];
    }
    return takes[0];
}

struct fairness fairness_examine(const struct take *const *takes, size_t count)
{
    const struct take *reference = reference_take(takes, count);
    const struct run *first = reference->run;
    struct fairness fairness = {.runs = {first}, .locks = {lock_of(reference)}, .locked = true};
    for (size_t i = 0; i < count; i++) {
        const struct run *run = takes[i]->run;
        struct lock lock = lock_of(takes[i]);
        enum mismatch mismatch = find_mismatch(&first->head, &run->head);
        double gap = lock_gap(&fairness.locks[0], &lock);
        if (!fairness.mismatch && (mismatch || (gap > 0 && !fairness.locks_differ))) {
            fairness.mismatch = mismatch;
            fairness.runs[1] = run;
            fairness.locks[1] = lock;
            fairness.condition = differing_condition(&first->head, &run->head);
        }
        fairness.locked &= gap == 0;
        fairness.locks_differ |= gap > 0;
        fairness.modes_differ |= lock.held != fairness.locks[0].held || modes_differ(first, run);
        fairness.hosts_differ |=
            texts_differ(first->head.fields[FIELD_HOST], run->head.fields[FIELD_HOST]);
    }
    return fairness;
}
