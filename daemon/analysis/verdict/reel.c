#include "daemon/analysis/verdict/reel.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/verdict/arrival.h"

bool series_is_numbered(const struct series *series)
{
    for (size_t i = 0; series->samples.frames && i < series->samples.count; i++) {
        if (series->samples.frames[i] != FRAME_NONE)
            return true;
    }
    return false;
}

static bool is_timed(const struct series *series)
{
    return series->samples.starts_ns && !(series->flags & SERIES_OWN_CLOCK);
}

/* How many of the ascending `values` are at most `value`. Samples mostly come in order, so the
 * places just after `hint`, the previous answer, are tried first. */
static inline size_t count_up_to(const int64_t *values, size_t count, int64_t value, size_t hint)
{
    size_t low = 0, high = count;
    if (hint == 0 || values[hint - 1] <= value) {
        for (low = hint; low < hint + 8; low++) {
            if (low == count || values[low] > value)
                return low;
        }
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (values[middle] <= value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int ascending(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* The numbers seen so far: the first `sorted` ascend, and any others came out of order. */
struct numbers {
    int64_t *values;
    size_t sorted, count;
};

static void add_numbers(struct numbers *seen, const struct samples *samples)
{
    size_t place = 0;
    for (size_t i = 0; samples->frames && i < samples->count; i++) {
        int64_t frame = samples->frames[i];
        place = count_up_to(seen->values, seen->sorted, frame, place);
        if (frame == FRAME_NONE || (place > 0 && seen->values[place - 1] == frame))
            continue;
        seen->sorted += place == seen->count;
        seen->values[seen->count++] = frame;
    }
}

static size_t sort_numbers(struct numbers *seen)
{
    if (seen->sorted == seen->count)
        return seen->count;
    qsort(seen->values, seen->count, sizeof *seen->values, ascending);
    size_t kept = 1;
    for (size_t i = 1; i < seen->count; i++) {
        if (seen->values[i] != seen->values[kept - 1])
            seen->values[kept++] = seen->values[i];
    }
    return kept;
}

static const struct series *longest_series(const struct run *run)
{
    const struct series *longest = run->series;
    for (size_t i = 1; i < run->series_count; i++)
        longest = run->series[i].samples.count > longest->samples.count ? &run->series[i] : longest;
    return longest;
}

/* The usual case: one series runs once in every frame, so its column is the list of frames. */
static bool lists_every_frame(const struct run *run, const struct samples *longest, bool *in_step)
{
    if (!longest->frames || longest->frames[0] == FRAME_NONE)
        return false;
    int64_t first = longest->frames[0];
    bool listed = true;
    for (size_t i = 0; i < longest->count; i++)
        listed &= longest->frames[i] == first + (int64_t)i;
    for (size_t i = 0; i < run->series_count && listed; i++) {
        const struct samples *samples = &run->series[i].samples;
        in_step[i] = samples->frames && samples->count == longest->count &&
                     (samples->frames == longest->frames ||
                      memcmp(samples->frames, longest->frames, samples->count * sizeof first) == 0);
        for (size_t k = 0; samples->frames && !in_step[i] && k < samples->count; k++)
            listed &= (uint64_t)(samples->frames[k] - first) < longest->count ||
                      samples->frames[k] == FRAME_NONE;
    }
    return listed;
}

static bool collect_frames(struct reel *reel, const struct samples *longest, struct pool *pool)
{
    const struct run *run = reel->run;
    struct numbers seen = {0};
    if (!POOL_TAKE(pool, seen.values, run_samples(run)))
        return false;

    /* The longest series goes first, since it leaves the fewest numbers out of order. */
    add_numbers(&seen, longest);
    for (size_t i = 0; i < run->series_count; i++) {
        if (&run->series[i].samples != longest)
            add_numbers(&seen, &run->series[i].samples);
    }
    reel->count = reel->numbered ? sort_numbers(&seen) : longest->count;
    for (size_t i = 0; !reel->numbered && i < reel->count; i++)
        seen.values[i] = (int64_t)i;
    reel->frames = seen.values;
    return true;
}

static bool list_slots(struct reel *reel, struct pool *pool)
{
    uint32_t *slots;
    if (!POOL_TAKE(pool, slots, reel->count))
        return false;
    for (size_t i = 0, count = reel->count; i < count; i++)
        slots[i] = (uint32_t)i;
    reel->every_slot = slots;
    return true;
}

static bool list_frames(struct reel *reel, const struct samples *longest, struct pool *pool)
{
    for (size_t i = 0; i < reel->run->series_count; i++)
        reel->numbered |= series_is_numbered(&reel->run->series[i]);
    reel->frames = longest->frames;
    reel->count = longest->count;
    if (!POOL_TAKE(pool, reel->in_step, reel->run->series_count))
        return false;
    if (!lists_every_frame(reel->run, longest, reel->in_step)) {
        reel->in_step = NULL;
        if (!collect_frames(reel, longest, pool))
            return false;
    }
    reel->whole_count = reel->count;
    reel->first_frame = reel->frames[0];
    return true;
}

bool reel_holds(const struct reel *reel, const struct series *series)
{
    return series_is_numbered(series) || series->samples.count == reel->whole_count;
}

bool reel_is_in_step(const struct reel *reel, const struct series *series)
{
    return reel->in_step && reel->count == reel->whole_count &&
           reel->in_step[series - reel->run->series];
}

static void place_by_frame(const struct reel *reel, const struct series *series, uint32_t *slots)
{
    const int64_t *frames = series_is_numbered(series) ? series->samples.frames : NULL;
    size_t count = reel->count, place = 0;
    int64_t first = count ? reel->frames[0] : 0, unnumbered_from = reel->first_frame;
    bool gapless = count == 0 || reel->frames[count - 1] - first + 1 == (int64_t)count;
    for (size_t i = 0, end = series->samples.count; i < end; i++) {
        int64_t frame = frames ? frames[i] : unnumbered_from + (int64_t)i;
        if (gapless) {
            slots[i] = (uint64_t)(frame - first) < count ? (uint32_t)(frame - first) : NO_SLOT;
        } else {
            place = count_up_to(reel->frames, count, frame, place);
            slots[i] =
                place > 0 && reel->frames[place - 1] == frame ? (uint32_t)(place - 1) : NO_SLOT;
        }
    }
}

static bool is_within(struct excerpt excerpt, int64_t ns)
{
    return ns >= excerpt.from_ns && (excerpt.to_ns == TIME_UNKNOWN || ns < excerpt.to_ns);
}

static void place_by_time(const struct reel *reel, const struct samples *samples, uint32_t *slots)
{
    size_t place = 0;
    for (size_t i = 0; i < samples->count; i++) {
        int64_t start = samples->starts_ns[i];
        if (start != TIME_UNKNOWN)
            place = count_up_to(reel->starts_ns, reel->count, start, place);
        slots[i] = is_within(reel->excerpt, start) ? (uint32_t)(place - (place > 0)) : NO_SLOT;
    }
}

/* Nothing says where these samples belong, but none may be left out. */
static void place_in_order(const struct reel *reel, size_t count, uint32_t *slots)
{
    for (size_t i = 0; i < count; i++)
        slots[i] = (uint32_t)(i * reel->count / count);
}

void reel_place(const struct reel *reel, const struct series *series, uint32_t *slots)
{
    bool by_frame = series_is_numbered(series) || reel->count == 0 ||
                    (!reel->numbered && reel_holds(reel, series));
    if (!by_frame && reel->starts_ns && is_timed(series))
        place_by_time(reel, &series->samples, slots);
    else if (by_frame || (!reel->numbered && series->samples.count < reel->count))
        place_by_frame(reel, series, slots);
    else
        place_in_order(reel, series->samples.count, slots);
}

/* Gives each frame the first start and the highest arm that any series names for it. */
static void describe_frames(const struct reel *reel, const struct series *series,
                            const uint32_t *slots, int64_t *starts_ns)
{
    const struct samples *samples = &series->samples;
    for (size_t i = 0; starts_ns && is_timed(series) && i < samples->count; i++) {
        int64_t start = samples->starts_ns[i];
        if (slots[i] != NO_SLOT && start != TIME_UNKNOWN && start < starts_ns[slots[i]])
            starts_ns[slots[i]] = start;
    }
    for (size_t i = 0; samples->arms && i < samples->count; i++) {
        if (slots[i] != NO_SLOT)
            reel->arms[slots[i]] |= samples->arms[i] != 0;
    }
}

/* Whether the series that lists the frames also says when each began. */
static bool times_every_frame(const struct reel *reel, const struct series *longest)
{
    const int64_t *starts_ns = longest->samples.starts_ns;
    if (!is_timed(longest) || (reel->numbered && reel->frames != longest->samples.frames))
        return false;
    bool ordered = starts_ns[0] != TIME_UNKNOWN;
    for (size_t i = 1; i < reel->count; i++)
        ordered &= starts_ns[i] >= starts_ns[i - 1];
    return ordered;
}

/* Fills gaps and keeps time from going back. False if no frame has a start. */
static bool smooth_starts(int64_t *starts_ns, size_t count)
{
    size_t first = 0;
    while (first < count && starts_ns[first] == INT64_MAX)
        first++;
    if (first == count)
        return false;
    int64_t latest = starts_ns[first];
    for (size_t i = 0; i < count; i++) {
        latest = starts_ns[i] != INT64_MAX && starts_ns[i] > latest ? starts_ns[i] : latest;
        starts_ns[i] = latest;
    }
    return true;
}

static bool add_starts_and_arms(struct reel *reel, const struct series *series, int64_t *starts_ns,
                                struct pool *pool)
{
    uint32_t *slots;
    if (!reel_holds(reel, series) || !((starts_ns && is_timed(series)) || series->samples.arms))
        return true;
    if ((series->samples.arms && !reel->arms && !POOL_ZEROS(pool, reel->arms, reel->count)) ||
        !POOL_TAKE(pool, slots, series->samples.count))
        return false;
    reel_place(reel, series, slots);
    describe_frames(reel, series, slots, starts_ns);
    pool_rewind(pool, pool->used - 1);
    return true;
}

static bool find_starts_and_arms(struct reel *reel, const struct series *longest, struct pool *pool)
{
    int64_t *starts_ns = NULL;
    if (times_every_frame(reel, longest))
        reel->starts_ns = longest->samples.starts_ns;
    else if (!POOL_TAKE(pool, starts_ns, reel->count))
        return false;
    for (size_t i = 0; starts_ns && i < reel->count; i++)
        starts_ns[i] = INT64_MAX;

    for (size_t i = 0; i < reel->run->series_count; i++) {
        if (!add_starts_and_arms(reel, &reel->run->series[i], starts_ns, pool))
            return false;
    }
    if (starts_ns && smooth_starts(starts_ns, reel->count))
        reel->starts_ns = starts_ns;
    return true;
}

static size_t slots_before(const struct reel *reel, int64_t ns)
{
    return count_up_to(reel->starts_ns, reel->count, ns - 1, 0);
}

static void apply_excerpt(struct reel *reel, struct excerpt excerpt)
{
    size_t first = excerpt.from_ns == TIME_UNKNOWN ? 0 : slots_before(reel, excerpt.from_ns);
    size_t end = excerpt.to_ns == TIME_UNKNOWN ? reel->count : slots_before(reel, excerpt.to_ns);
    reel->excerpt = excerpt;
    reel->count = end > first ? end - first : 0;
    reel->frames += first;
    reel->starts_ns += first;
    reel->arms = reel->arms ? reel->arms + first : NULL;
}

bool reel_make(const struct run *run, struct excerpt excerpt, struct pool *pool, struct reel *out)
{
    *out = (struct reel){.run = run, .excerpt = EXCERPT_ALL};
    const struct series *longest = longest_series(run);
    if (run->series_count == 0 || longest->samples.count == 0)
        return true;
    if (!list_frames(out, &longest->samples, pool) || !find_starts_and_arms(out, longest, pool) ||
        (out->in_step && !list_slots(out, pool)))
        return false;
    if (out->starts_ns)
        apply_excerpt(out, excerpt);
    if (excerpt.arrived && run->head.status == RUN_RECORDING)
        out->count = arrival_whole_frames(out);
    if (excerpt.uncut)
        out->count = arrival_uncut_frames(out);
    for (size_t i = 0; out->arms && i < out->count; i++)
        out->arm_frames[1] += out->arms[i];
    out->arm_frames[0] = out->count - out->arm_frames[1];
    return true;
}

bool reel_has_enough_starts(const struct run *run)
{
    struct pool pool = {0};
    struct reel reel = {.run = run};
    const struct series *longest = longest_series(run);
    bool enough = run->series_count > 0 && longest->samples.count > 0 &&
                  list_frames(&reel, &longest->samples, &pool) && times_every_frame(&reel, longest);
    pool_free(&pool);
    return enough;
}
