#include "daemon/analysis/verdict/costs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/stats.h"

enum {
    STEP_SAMPLES = 256, /* a divisor common to this many durations is no accident */
};

struct point {
    uint32_t slot;
    double ns;
};

static int by_slot(const void *left, const void *right)
{
    const struct point *a = left, *b = right;
    return (a->slot > b->slot) - (a->slot < b->slot);
}

static bool sort_by_slot(struct costs *costs, struct pool *pool)
{
    struct point *points;
    if (!POOL_TAKE(pool, points, costs->count))
        return false;
    for (size_t i = 0; i < costs->count; i++)
        points[i] = (struct point){costs->slots[i], costs->ns[i]};
    qsort(points, costs->count, sizeof *points, by_slot);
    for (size_t i = 0; i < costs->count; i++) {
        costs->slots[i] = points[i].slot;
        costs->ns[i] = points[i].ns;
    }
    pool_rewind(pool, pool->used - 1);
    return true;
}

struct disorder {
    bool unsorted, repeats; /* slots that descend; slots that come again */
};

/* Keeps the samples of this arm, with NAN for a lost one, and counts those. */
static struct disorder keep_samples(const struct reel *reel, const struct series *series, int arm,
                                    struct costs *costs)
{
    const struct samples samples = series->samples;
    const uint8_t *frame_arms = arm == ARM_BOTH ? NULL : reel->arms;
    const uint8_t *own_arms = reel_holds(reel, series) ? NULL : samples.arms;
    struct costs kept = *costs;
    struct disorder disorder = {0};
    int64_t previous = -1;
    for (size_t i = 0; i < samples.count; i++) {
        uint32_t slot = kept.slots[i];
        if (slot == NO_SLOT || (frame_arms && (own_arms ? own_arms[i] : frame_arms[slot]) != arm))
            continue;
        if (slot <= previous) {
            disorder.repeats = true;
            disorder.unsorted |= slot < previous;
        }
        previous = kept.slots[kept.count] = slot;
        kept.ns[kept.count++] = (double)samples.durations_ns[i];
        if (samples.durations_ns[i] == DURATION_LOST) {
            kept.ns[kept.count - 1] = NAN;
            kept.lost++;
        }
    }
    *costs = kept;
    return disorder;
}

/* What keep_samples comes to for a series that is in step with a reel without arms. */
static void keep_all(const struct reel *reel, const struct samples *samples, struct costs *costs)
{
    const int64_t *durations_ns = samples->durations_ns;
    struct costs kept = *costs;
    kept.count = samples->count;
    for (size_t i = 0; i < kept.count; i++) {
        kept.ns[i] = (double)durations_ns[i];
        if (durations_ns[i] == DURATION_LOST) {
            kept.ns[i] = NAN;
            kept.lost++;
        }
    }
    if (kept.lost == 0)
        kept.slots = reel->every_slot;
    else
        memcpy(kept.slots, reel->every_slot, kept.count * sizeof *kept.slots);
    *costs = kept;
}

static void sum_frames(struct costs *costs)
{
    size_t count = 0;
    for (size_t i = 0; i < costs->count; i++) {
        if (count > 0 && costs->slots[count - 1] == costs->slots[i]) {
            costs->ns[count - 1] += costs->ns[i];
        } else {
            costs->slots[count] = costs->slots[i];
            costs->ns[count++] = costs->ns[i];
        }
    }
    costs->calls = count ? (double)costs->count / (double)count : 1;
    costs->count = count;
}

static void drop_lost(struct costs *costs)
{
    size_t count = 0;
    for (size_t i = 0; i < costs->count; i++) {
        costs->slots[count] = costs->slots[i];
        costs->ns[count] = costs->ns[i];
        count += isnan(costs->ns[i]) ? 0 : 1;
    }
    costs->lost = costs->count - count;
    costs->count = count;
}

static double step_of(const struct samples *samples)
{
    struct samples first = *samples;
    first.count = first.count < STEP_SAMPLES ? first.count : STEP_SAMPLES;
    return (double)stats_timestamp_step(&first);
}

static size_t frames_of(const struct reel *reel, int arm)
{
    return arm == ARM_BOTH ? reel->count : reel->arm_frames[arm];
}

/* As costs_of_series, but a frame with a lost reading stays, as NAN. */
static bool gather(const struct reel *reel, const struct series *series, int arm, struct pool *pool,
                   struct costs *out)
{
    size_t count = series->samples.count;
    *out = (struct costs){.calls = 1, .step_ns = step_of(&series->samples)};
    if (!POOL_TAKE(pool, out->slots, count) || !POOL_TAKE(pool, out->ns, count))
        return false;
    if (!reel->arms && reel_is_in_step(reel, series)) {
        keep_all(reel, &series->samples, out);
        out->frames = frames_of(reel, arm);
        return true;
    }
    reel_place(reel, series, out->slots);
    struct disorder disorder = keep_samples(reel, series, arm, out);
    if (disorder.unsorted && !sort_by_slot(out, pool))
        return false;
    bool numbered = series_is_numbered(series);
    if (numbered && disorder.repeats)
        sum_frames(out);
    out->frames = numbered ? frames_of(reel, arm) : out->count;
    return true;
}

bool costs_of_series(const struct reel *reel, const struct series *series, int arm,
                     struct pool *pool, struct costs *out)
{
    if (!gather(reel, series, arm, pool, out))
        return false;
    if (out->lost > 0)
        drop_lost(out);
    return true;
}

static bool is_measured_gpu_work(const struct series *series)
{
    if (!kind_is_gpu(series->kind) || (series->flags & SERIES_NOT_MEASURABLE))
        return false;
    for (size_t i = 0; i < series->samples.count; i++) {
        if (series->samples.durations_ns[i] != DURATION_LOST)
            return true;
    }
    return false;
}

bool series_is_outermost(const struct run *run, size_t series)
{
    for (size_t i = run->series[series].parent; i != SERIES_NO_PARENT; i = run->series[i].parent) {
        if (is_measured_gpu_work(&run->series[i]))
            return false;
    }
    return is_measured_gpu_work(&run->series[series]);
}

const struct series *series_sole_part(const struct run *run)
{
    const struct series *part = NULL;
    for (size_t i = 0; i < run->series_count; i++) {
        if (!series_is_outermost(run, i))
            continue;
        if (part)
            return NULL;
        part = &run->series[i];
    }
    return part;
}

static void count_part(struct costs *total, double calls, double step_ns)
{
    total->calls += calls;
    total->step_ns = total->step_ns > 1 ? fmin(total->step_ns, step_ns) : step_ns;
}

/* A lost reading counts as the one before it. Dropping its frame could leave no frame at all,
 * since some clients time only a few passes in each. */
static void add_part(struct costs *total, const struct costs *part)
{
    double last = NAN;
    for (size_t i = 0; i < part->count && isnan(last); i++)
        last = part->ns[i];
    const struct costs ours = *part, sum = *total;
    for (size_t i = 0, count = isnan(last) ? 0 : ours.count; i < count; i++) {
        if (!isnan(ours.ns[i]))
            last = ours.ns[i];
        sum.ns[ours.slots[i]] += last;
        sum.slots[ours.slots[i]] = 1;
    }
    count_part(total, part->calls * (double)part->count / fmax((double)part->frames, 1),
               part->step_ns);
}

/* The same in one pass, for a part that is in step and has some reading. It marks no frames. */
static void add_part_in_step(struct costs *total, const struct samples *part)
{
    const int64_t *durations_ns = part->durations_ns, *last = durations_ns;
    double *sums_ns = total->ns;
    while (*last == DURATION_LOST)
        last++;
    int64_t last_ns = *last;
    for (size_t i = 0, count = part->count; i < count; i++) {
        last_ns = durations_ns[i] == DURATION_LOST ? last_ns : durations_ns[i];
        sums_ns[i] += (double)last_ns;
    }
    count_part(total, (double)part->count / fmax((double)total->frames, 1), step_of(part));
}

static bool add_gathered(const struct reel *reel, const struct series *series, int arm,
                         struct pool *pool, struct costs *total)
{
    size_t used = pool->used;
    struct costs part;
    if (!gather(reel, series, arm, pool, &part))
        return false;
    add_part(total, &part);
    pool_rewind(pool, used);
    return true;
}

/* Until now `slots` marked the frames that had any GPU work. */
static void keep_marked(struct costs *total, size_t slot_count)
{
    for (size_t slot = 0; slot < slot_count; slot++) {
        if (total->slots[slot]) {
            total->slots[total->count] = (uint32_t)slot;
            total->ns[total->count++] = total->ns[slot];
        }
    }
}

static bool fills_every_frame(const struct reel *reel, const struct series *series)
{
    bool full = series && !reel->arms && reel_is_in_step(reel, series);
    for (size_t i = 0; full && i < series->samples.count; i++)
        full = series->samples.durations_ns[i] != DURATION_LOST;
    return full;
}

bool costs_of_total(const struct reel *reel, int arm, struct pool *pool, struct costs *out,
                    size_t *parts)
{
    const struct run *run = reel->run;
    const struct series *sole = series_sole_part(run);
    if (arm != 1 && fills_every_frame(reel, sole)) {
        *parts = 1;
        return gather(reel, sole, arm, pool, out);
    }
    *out = (struct costs){.frames = frames_of(reel, arm), .step_ns = 1};
    *parts = 0;
    if (!POOL_ZEROS(pool, out->slots, reel->count) || !POOL_ZEROS(pool, out->ns, reel->count))
        return false;

    bool in_every_frame = false;
    for (size_t i = 0; i < run->series_count; i++) {
        if (!series_is_outermost(run, i))
            continue;
        if (!reel_holds(reel, &run->series[i]))
            return true;
        if (!reel->arms && reel_is_in_step(reel, &run->series[i])) {
            add_part_in_step(out, &run->series[i].samples);
            in_every_frame = true;
        } else if (!add_gathered(reel, &run->series[i], arm, pool, out)) {
            return false;
        }
        ++*parts;
    }
    if (in_every_frame) {
        out->slots = reel->every_slot;
        out->count = reel->count;
    } else {
        keep_marked(out, reel->count);
    }
    return true;
}
