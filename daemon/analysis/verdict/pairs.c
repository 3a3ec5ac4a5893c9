#include "daemon/analysis/verdict/pairs.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/matching.h"
#include "daemon/analysis/verdict/repeats.h"
#include "daemon/analysis/verdict/replay.h"

static int fastest_first(const void *left, const void *right)
{
    const struct take *a = ((const struct sketch *)left)->take,
                      *b = ((const struct sketch *)right)->take;
    double gap = state_rank(&a->state) - state_rank(&b->state);
    return gap != 0 ? (gap > 0) - (gap < 0) : (a > b) - (a < b);
}

static void gather_curves(const struct plan *plan, uint64_t key, const struct sketches sides[SIDES],
                          struct responses *curves)
{
    const struct sketch *like[SIDES] = {sides[BASELINE].items, sides[CANDIDATE].items};
    curves->count = 0;
    if (!like[BASELINE]->gauged || !like[CANDIDATE]->gauged)
        return;
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < sides[side].count && i < RESPONSES_MAX / 4; i++) {
            struct response curve = response_learn(&sides[side].items[i]);
            responses_add(curves, &curve, like);
        }
    }
    history_add_curves(&plan->history, key, like, curves);
}

static bool is_replay(const struct sketch *pair[SIDES])
{
    return pair[BASELINE]->take->replayed && pair[CANDIDATE]->take->replayed &&
           (noise_wanders(&pair[BASELINE]->noise) || noise_wanders(&pair[CANDIDATE]->noise));
}

static bool compare_pair(struct plan *plan, const struct sketch *pair[SIDES],
                         const struct responses *curves, struct bands *bands, struct outcome *out)
{
    *out = (struct outcome){0};
    if (plan->comparison->evidence == EVIDENCE_INTERLEAVED) {
        if (!interleave_compare(&plan->blocks, pair, plan->scratch, out))
            return false;
    } else if (is_replay(pair) && !replay_compare(pair, bands, plan->scratch, out)) {
        return false;
    }
    bool in_blocks =
        plan->comparison->evidence == EVIDENCE_INTERLEAVED && out->frames[BASELINE] > 0;
    if (out->frames[BASELINE] == 0)
        *out = matching_compare(pair, curves, bands);
    out->estimate =
        estimate_plus(out->estimate, in_blocks ? interleave_scale_change(&plan->blocks, pair)
                                               : sketch_scale_change(pair));
    return true;
}

/* Keeps the pairs that say the most: one with a wide gap in state would only blur the others. */
static size_t keep_sharp(struct outcome *outcomes, size_t count)
{
    double sharpest = INFINITY;
    for (size_t i = 0; i < count; i++)
        sharpest = fmin(sharpest, estimate_width(outcomes[i].estimate));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (range_width(outcomes[i].estimate.range) <= 2 * sharpest + OVERLAP_SAME_STATE)
            outcomes[kept++] = outcomes[i];
    }
    return kept;
}

static struct outcome average(const struct outcome *outcomes, size_t count)
{
    struct outcome mean = {.replayed = true};
    double n = (double)count;
    for (const struct outcome *one = outcomes; one < outcomes + count; one++) {
        mean.estimate.range.low += one->estimate.range.low / n;
        mean.estimate.range.high += one->estimate.range.high / n;
        mean.estimate.spread =
            spread_sum(mean.estimate.spread, spread_scaled(one->estimate.spread, 1 / n));
        mean.jitter = spread_sum(mean.jitter, spread_scaled(one->jitter, 1 / n));
        mean.frames[BASELINE] += one->frames[BASELINE];
        mean.frames[CANDIDATE] += one->frames[CANDIDATE];
        mean.swing = fmax(mean.swing, one->swing);
        mean.bridge = one->bridge > mean.bridge ? one->bridge : mean.bridge;
        mean.replayed &= one->replayed;
    }
    return mean;
}

/* The scatter between pairs is the run-to-run term. With enough runs it is all the error there is,
 * and replaces the cautious guess that a single run has to make about its slow noise. */
static struct outcome join(const struct outcome *outcomes, size_t count, size_t all_pairs,
                           const struct sketches sides[SIDES])
{
    struct outcome mean = average(outcomes, count);
    double middles[COMPARE_MAX_RUNS], per_run = 0, varied_sides = 0, fewest = INFINITY;
    for (size_t i = 0; i < count; i++)
        middles[i] = range_middle(outcomes[i].estimate.range);
    for (int side = 0; side < SIDES; side++) {
        double runs = (double)(sides[side].count < count ? sides[side].count : count);
        per_run += 1 / runs;
        varied_sides += runs > 1;
        fewest = fmin(fewest, runs);
        mean.frames[side] *= (double)sides[side].count / (double)all_pairs;
    }
    if (count == 1)
        return mean;

    struct spread between = {stats_variance(middles, count) * per_run / varied_sides,
                             (double)count - 1};
    struct spread within = fewest >= REPEATS_LEAST_RUNS ? mean.jitter : mean.estimate.spread;
    mean.estimate.spread = spread_at_least(between, spread_scaled(within, per_run / SIDES));
    mean.jitter = spread_at_least(between, spread_scaled(mean.jitter, per_run / SIDES));
    return mean;
}

bool pairs_compare(struct plan *plan, uint64_t key, struct sketches sides[SIDES],
                   struct bands *bands, struct outcome *out)
{
    struct sketches *a = &sides[BASELINE], *b = &sides[CANDIDATE];
    size_t count = a->count > b->count ? a->count : b->count;
    struct outcome *outcomes;
    struct responses *curves;
    if (!POOL_TAKE(plan->scratch, outcomes, count) || !POOL_TAKE(plan->scratch, curves, 1))
        return false;
    qsort(a->items, a->count, sizeof *a->items, fastest_first);
    qsort(b->items, b->count, sizeof *b->items, fastest_first);
    gather_curves(plan, key, sides, curves);

    for (size_t i = 0; i < count; i++) {
        const struct sketch *pair[SIDES] = {&a->items[i * a->count / count],
                                            &b->items[i * b->count / count]};
        if (!compare_pair(plan, pair, curves, bands, &outcomes[i]))
            return false;
    }
    *out = join(outcomes, keep_sharp(outcomes, count), count, sides);
    return true;
}
