#include "daemon/analysis/verdict/interleave.h"

#include <math.h>
#include <string.h>

#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/wager.h"

enum {
    BLOCK_FRAMES = 4,
    MANY_BLOCKS = 8,
};

#define UNCLIPPED_SHARE 0.5 /* keeps 84% of a mean's efficiency on normal noise */
#define JUMP_ERROR                                                                                 \
    0.002 /* the most that jumps of state are taken to add to the plain mean's error */
#define CHANCE_SD 2.5
#define COARSE_STEP 0.002 /* of the cost: differences then take a few values, and none is stray */
#define LEAST_ORDER_EFFECT 0.005

/* Where blocks begin, as the remainder of the frame number that finds most A B B A and B A A B. */
static int64_t find_phase(const struct reel *reel)
{
    size_t found[BLOCK_FRAMES] = {0};
    for (size_t slot = 0; slot + BLOCK_FRAMES <= reel->count; slot++) {
        const uint8_t *arms = reel->arms + slot;
        found[reel->frames[slot] & 3] +=
            arms[0] == arms[3] && arms[1] == arms[2] && arms[0] != arms[1];
    }
    int64_t phase = 0;
    for (int64_t other = 1; other < BLOCK_FRAMES; other++)
        phase = found[other] > found[phase] ? other : phase;
    return phase;
}

/* A block ends after four frames, or after the first multiple of four that holds both arms. */
bool blocks_make(const struct reel *reel, struct pool *pool, struct blocks *out)
{
    *out = (struct blocks){0};
    if (!POOL_TAKE(pool, out->block_of, reel->count))
        return false;
    int64_t shift = BLOCK_FRAMES - find_phase(reel);
    size_t opened_by[2] = {0};
    unsigned arms_seen = 0;
    for (size_t slot = 0; slot < reel->count; slot++) {
        if (arms_seen == 3 && (reel->frames[slot] + shift) / BLOCK_FRAMES !=
                                  (reel->frames[slot - 1] + shift) / BLOCK_FRAMES) {
            out->count++;
            arms_seen = 0;
            opened_by[reel->arms[slot]]++;
        }
        arms_seen |= 1U << reel->arms[slot];
        out->block_of[slot] = (uint32_t)out->count;
    }
    out->count += arms_seen == 3;
    out->alternating = out->count >= MANY_BLOCKS ||
                       (out->count > 0 && reel->count <= 2 * BLOCK_FRAMES * out->count);
    out->fixed_order = out->count >= MANY_BLOCKS && (opened_by[0] == 0 || opened_by[1] == 0);
    return true;
}

/* In A B B A, each arm has one even and one odd frame. Work that comes every fourth frame lands on
 * just one of them, and moves the arm's mean by half of their difference. */
static double parity_effect(const struct sketch *sketch)
{
    double sums[2] = {0}, counts[2] = {0}, squares = 0, n = (double)sketch->body.count;
    for (size_t i = 0; i < sketch->body.count; i++) {
        int64_t odd = sketch->take->reel.frames[sketch->body.slots[i]] & 1;
        sums[odd] += sketch->raw_ns[i];
        counts[odd]++;
        squares += square(sketch->raw_ns[i]);
    }
    if (counts[0] == 0 || counts[1] == 0)
        return 0;
    double mean = (sums[0] + sums[1]) / n,
           half = fabs(sums[0] / counts[0] - sums[1] / counts[1]) / 2;
    double by_chance = CHANCE_SD * sqrt(fmax(squares / n - square(mean), 0) / n);
    return half > by_chance && half > LEAST_ORDER_EFFECT * mean ? -log1p(-fmin(half / mean, 0.9))
                                                                : 0;
}

double interleave_order_effect(const struct blocks *blocks, const struct sketch *pair[SIDES])
{
    return blocks->fixed_order ? parity_effect(pair[BASELINE]) + parity_effect(pair[CANDIDATE]) : 0;
}

/* For each block with both arms: their mean, and their difference as a share of it. */
struct differences {
    double *level_ns, *relative, *spare;
    size_t count;
    double frames[SIDES];
};

/* The mean cost in the block of point `*at`, which moves past that block. */
static double block_mean(const struct blocks *blocks, const struct costs *costs, size_t *at)
{
    size_t first = *at;
    while (*at < costs->count &&
           blocks->block_of[costs->slots[*at]] == blocks->block_of[costs->slots[first]])
        ++*at;
    return stats_mean(costs->ns + first, *at - first);
}

static void find_differences(const struct blocks *blocks, const struct costs *a,
                             const struct costs *b, struct differences *out)
{
    for (size_t i = 0, k = 0; i < a->count && k < b->count;) {
        uint32_t block_a = blocks->block_of[a->slots[i]], block_b = blocks->block_of[b->slots[k]];
        size_t first_a = i, first_b = k;
        double x = block_a <= block_b ? block_mean(blocks, a, &i) : 0;
        double y = block_b <= block_a ? block_mean(blocks, b, &k) : 0;
        if (block_a != block_b)
            continue;
        out->level_ns[out->count] = (x + y) / 2;
        out->relative[out->count++] = x + y > 0 ? 2 * (y - x) / (x + y) : 0;
        out->frames[BASELINE] += (double)(i - first_a);
        out->frames[CANDIDATE] += (double)(k - first_b);
    }
}

/* The change, with each block's difference held within `limits`. */
static struct estimate mean_difference(const struct differences *found, struct range limits)
{
    double sum = 0, levels = 0;
    for (size_t i = 0; i < found->count; i++) {
        double relative = found->relative[i];
        found->spare[i] = relative < limits.low    ? limits.low
                          : relative > limits.high ? limits.high
                                                   : relative;
        sum += found->level_ns[i] * found->spare[i];
        levels += found->level_ns[i];
    }
    double mean = sum / levels, per_level = (double)found->count / levels, inside = 0;
    for (size_t i = 0; i < found->count; i++) {
        inside += found->spare[i] == found->relative[i];
        found->spare[i] = (found->spare[i] - mean) * found->level_ns[i] * per_level;
    }
    /* Clipping hides scatter; dividing by the share inside restores it (Tukey and McLaughlin). */
    struct noise noise = noise_measure(found->spare, found->count);
    double slope = (double)found->count / fmax(inside, 1) / (1 - square(mean / 2));
    return (struct estimate){range_around(2 * atanh(mean / 2), 0),
                             spread_scaled(noise_of_mean(&noise, 1), square(slope))};
}

/* The range around the median that holds this share of the blocks. */
static struct range usual_differences(const struct differences *found, double share)
{
    memcpy(found->spare, found->relative, found->count * sizeof *found->spare);
    double median = stats_median(found->spare, found->count);
    for (size_t i = 0; i < found->count; i++)
        found->spare[i] = fabs(found->relative[i] - median);
    return range_around(median, stats_quantile(found->spare, found->count, share));
}

/* A block in which the state jumped is far off, to either side, and is pulled in. Blocks that are
 * far off to one side only are a cost that recurs: then the plain mean disagrees, and stands. */
static struct estimate estimate_from(const struct differences *found, bool coarse)
{
    struct estimate plain = mean_difference(found, range_around(0, INFINITY));
    if (coarse || found->count < NOISE_BATCHES)
        return plain;
    struct estimate clipped = mean_difference(found, usual_differences(found, UNCLIPPED_SHARE));
    clipped.spread.variance =
        fmax(clipped.spread.variance, plain.spread.variance - square(JUMP_ERROR));
    return estimate_improves(clipped, plain) ? clipped : plain;
}

/* What the series cost in one block, as run: in all, or for each frame with a reading. */
static double block_cost(const struct blocks *blocks, const struct sketch *sketch, size_t block,
                         bool in_all, size_t *at)
{
    const struct costs *body = &sketch->body;
    double sum_ns = 0, frames = 0;
    for (; *at < body->count && blocks->block_of[body->slots[*at]] == block; ++*at) {
        sum_ns += sketch->raw_ns[*at];
        frames++;
    }
    return in_all ? sum_ns : frames > 0 ? sum_ns / frames : NAN;
}

/* Spikes stay in: the bets are fair only on what treats the two arms alike. */
void interleave_wager(const struct blocks *blocks, const struct sketch *pair[SIDES],
                      double dearer[SIDES])
{
    struct wager on[SIDES] = {wager_open(), wager_open()};
    bool skips_frames = pair[BASELINE]->rate < 1 || pair[CANDIDATE]->rate < 1;
    for (size_t block = 0, i = 0, k = 0; block + 1 < blocks->count; block++) {
        double x = block_cost(blocks, pair[BASELINE], block, skips_frames, &i);
        double y = block_cost(blocks, pair[CANDIDATE], block, skips_frames, &k);
        if (!(x + y > 0))
            continue;
        wager_bet(&on[BASELINE], 2 * (x - y) / (x + y));
        wager_bet(&on[CANDIDATE], 2 * (y - x) / (x + y));
    }
    for (int side = 0; side < SIDES; side++)
        dearer[side] = on[side].peak;
}

/* How many of the points from `*at` on lie in this block. It moves past them. */
static double block_frames(const struct blocks *blocks, const struct costs *costs, size_t block,
                           size_t *at)
{
    size_t first = *at;
    while (*at < costs->count && blocks->block_of[costs->slots[*at]] == block)
        ++*at;
    return (double)(*at - first);
}

/* The error of the logarithm of the ratio of the arms' rates. Only a block in which one arm ran
 * the series more often than the other adds to it, and one such is assumed in any case. */
static struct spread paired_rate_error(const struct blocks *blocks, const struct costs *a,
                                       const struct costs *b)
{
    double squares = 1, seen = 0;
    for (size_t block = 0, i = 0, k = 0; block <= blocks->count; block++) {
        double x = block_frames(blocks, a, block, &i), y = block_frames(blocks, b, block, &k);
        squares += square(y - x);
        seen += x + y > 0;
    }
    return (struct spread){squares / ((double)a->count * (double)b->count), seen - 1};
}

struct estimate interleave_scale_change(const struct blocks *blocks,
                                        const struct sketch *pair[SIDES])
{
    const struct sketch *a = pair[BASELINE], *b = pair[CANDIDATE];
    struct estimate change = sketch_scale_change(pair);
    /* The arms share whatever makes spikes. If it recurs in one, the other's few may be no strays,
     * and to leave them out would overstate the change. */
    change.range.low -= b->recurring > 0 ? a->stray : 0;
    change.range.high += a->recurring > 0 ? b->stray : 0;
    if (!(a->rate < 1 && b->rate < 1))
        return change;
    struct spread paired = spread_sum(paired_rate_error(blocks, &a->body, &b->body),
                                      spread_sum(a->spike_error, b->spike_error));
    if (paired.variance < change.spread.variance)
        change.spread = paired;
    return change;
}

bool interleave_compare(const struct blocks *blocks, const struct sketch *pair[SIDES],
                        struct pool *pool, struct outcome *outcome)
{
    const struct costs *a = &pair[BASELINE]->body, *b = &pair[CANDIDATE]->body;
    size_t used = pool->used;
    struct differences found = {0};
    if (!POOL_TAKE(pool, found.level_ns, a->count) || !POOL_TAKE(pool, found.relative, a->count) ||
        !POOL_TAKE(pool, found.spare, a->count))
        return false;
    find_differences(blocks, a, b, &found);

    bool most_paired =
        2 * (found.frames[BASELINE] + found.frames[CANDIDATE]) >= (double)(a->count + b->count);
    if (found.count >= 2 && most_paired) {
        double cost_ns = fmin(pair[BASELINE]->body_ns, pair[CANDIDATE]->body_ns);
        struct estimate estimate = estimate_from(&found, a->step_ns > COARSE_STEP * cost_ns);
        if (isfinite(estimate.range.low) && isfinite(estimate.spread.variance))
            *outcome = (struct outcome){
                .estimate = estimate, .frames = {found.frames[BASELINE], found.frames[CANDIDATE]}};
    }
    pool_rewind(pool, used);
    return true;
}
