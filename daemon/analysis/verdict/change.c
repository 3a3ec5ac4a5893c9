#include "daemon/analysis/verdict/change.h"

#include <math.h>

#include "daemon/analysis/verdict/pairs.h"
#include "daemon/analysis/verdict/repeats.h"
#include "daemon/analysis/verdict/rounds.h"

#define ARM_OFFSET 0.0003 /* two pipelines in one process */
#define HOST_OFFSET 0.01  /* two chips of one model */

#define LONE_READING_SD 0.07   /* single readings of one shader scatter from 2.5 to 3.0 ms */
#define LONE_READING_FREEDOM 8 /* that figure is itself known to about a quarter */
#define UNSEEN_STATE 0.2       /* what a power cap or a warm phone commonly costs */
#define UNSEEN_MODE 1.0        /* the same where the runs are known to differ in state */

enum evidence change_evidence_without_gauge(const struct comparison *comparison, enum kind kind)
{
    bool lock_applies = comparison->evidence == EVIDENCE_LOCKED && kind_follows_state(kind);
    if (lock_applies || comparison->evidence == EVIDENCE_INTERLEAVED)
        return comparison->evidence;
    return comparison->in_turns ? EVIDENCE_REPEATS : EVIDENCE_NONE;
}

static bool has_repeats(const struct sketches sides[SIDES])
{
    return sides[BASELINE].count >= REPEATS_LEAST_RUNS &&
           sides[CANDIDATE].count >= REPEATS_LEAST_RUNS;
}

static void use_all_frames(struct row *row)
{
    row->bridge = BRIDGE_NONE;
    row->replayed = false;
    for (int side = 0; side < SIDES; side++)
        row->sides[side].frames_used = row->sides[side].frames;
}

static void estimate_from_runs(const struct comparison *comparison,
                               const struct sketches sides[SIDES], struct row *row)
{
    size_t runs[SIDES] = {0};
    bool replayed = sides[BASELINE].items->take->replayed;
    use_all_frames(row);
    row->on_plateaus = row->evidence == EVIDENCE_REPEATS && !replayed &&
                       repeats_by_plateau(sides, &row->estimate, runs);
    if (!row->on_plateaus)
        row->estimate = repeats_by_mean(sides);
    row->estimate = rounds_allow_for_rhythm(comparison, row->estimate);
    if (rounds_sharpen(comparison, sides, row))
        row->on_plateaus = false;
    for (int side = 0; row->on_plateaus && side < SIDES; side++)
        row->sides[side].runs_used = runs[side];
}

static double offset_between_runs(const struct plan *plan, const struct sketches sides[SIDES],
                                  const struct row *row)
{
    if (row->evidence == EVIDENCE_INTERLEAVED)
        return ARM_OFFSET;
    const struct sketch *a = sides[BASELINE].items, *b = sides[CANDIDATE].items;
    double offset =
        RUN_OFFSET + RUN_OFFSET_NS * (a->body.calls + b->body.calls) / (a->body_ns + b->body_ns);
    if (row->evidence == EVIDENCE_NONE || has_repeats(sides))
        return offset;
    if (plan->comparison->fairness.hosts_differ)
        offset = hypot(offset, HOST_OFFSET);
    return a->gauged ? fmax(offset, history_spread(&plan->history, row->key, true)) : offset;
}

/* A few readings can agree by luck, and a single one says nothing of its scatter. */
static struct spread error_of_few_frames(const struct row *row)
{
    double variance = 0;
    for (int side = 0; side < SIDES; side++)
        variance += square(LONE_READING_SD) / pow(row->sides[side].frames, 3);
    return spread_allowance(sqrt(variance));
}

/* A side with few readings is taken to scatter no less than the longer side is seen to. */
static struct spread error_seen_opposite(const struct sketches sides[SIDES], const struct row *row)
{
    enum side few =
        row->sides[BASELINE].frames < row->sides[CANDIDATE].frames ? BASELINE : CANDIDATE;
    enum side many = few == BASELINE ? CANDIDATE : BASELINE;
    double frames = row->sides[few].frames;
    if (frames == row->sides[many].frames || row->evidence == EVIDENCE_INTERLEAVED)
        return (struct spread){0};
    double excess = sides[many].items->noise.variance - sides[few].items->noise.variance;
    return (struct spread){fmax(excess, 0) / frames, row->sides[many].frames - 1};
}

/* Readings that agree by luck leave only the allowance, which must not pass for a certain figure:
 * among many series, one would always beat it. */
static void allow_for_few_frames(const struct sketches sides[SIDES], struct row *row)
{
    double frames = fmin(row->sides[BASELINE].frames, row->sides[CANDIDATE].frames);
    struct spread *spread = &row->estimate.spread;
    if (frames >= ROW_FEW_FRAMES)
        return;
    *spread = spread_sum(*spread, error_seen_opposite(sides, row));
    spread->freedom = fmin(spread->freedom, LONE_READING_FREEDOM + 2 * (frames - 1));
}

static void allow_for_unseen_state(const struct plan *plan, const struct sketches sides[SIDES],
                                   const struct outcome *outcome, struct row *row)
{
    const struct fairness *fairness = &plan->comparison->fairness;
    bool known_to_differ = fairness->modes_differ || fairness->mismatch == MISMATCH_TIMING ||
                           fairness->mismatch == MISMATCH_LOCK;
    double learned = known_to_differ ? NAN : history_spread(&plan->history, row->key, false);
    row->from_history = !isnan(learned);
    if (row->from_history) {
        row->unseen = learned;
    } else {
        double usual = log1p(known_to_differ ? UNSEEN_MODE : UNSEEN_STATE);
        double earlier = outcome->replayed ? 0 : history_swing(&plan->history, row->key);
        /* A restless run may be on its way to a still slower state. Through a batch of runs, the
         * device has the time to get there. */
        row->unseen = fmax(
            has_repeats(sides) ? usual + outcome->swing : hypot(usual, outcome->swing), earlier);
        /* The swing stands for the slow noise, which must not count twice. */
        if (!has_repeats(sides)) {
            const struct sketch *pair[SIDES] = {sides[BASELINE].items, sides[CANDIDATE].items};
            row->estimate.spread = spread_sum(outcome->jitter, sketch_scale_change(pair).spread);
        }
    }
    row->estimate.range = range_minus(row->estimate.range, range_around(0, row->unseen));
}

/* Moves the bands with the most frames into the row, from fast to slow. */
static bool keep_states(struct pool *pool, struct bands *bands, double offset, struct row *row)
{
    bool kept[BAND_COUNT] = {0};
    size_t count = 0;
    for (; count < ROW_MAX_STATES; count++) {
        size_t best = BAND_COUNT;
        for (size_t i = 0; i < BAND_COUNT; i++) {
            if (!kept[i] &&
                bands->items[i].weight > (best < BAND_COUNT ? bands->items[best].weight : 0))
                best = i;
        }
        if (best == BAND_COUNT)
            break;
        kept[best] = true;
    }
    if (count > 0 && !POOL_TAKE(pool, row->states, count))
        return false;
    for (size_t i = 0; i < BAND_COUNT; i++) {
        const struct band *band = &bands->items[i];
        if (!kept[i])
            continue;
        double middle = range_middle(band->change) / band->weight;
        double half = hypot(range_width(band->change) / band->weight / 2, offset);
        row->states[row->state_count++] = (struct shared_state){
            .state = state_divided(band->state, band->weight),
            .change = expm1(middle),
            .low = expm1(middle - half),
            .high = expm1(middle + half),
            .ns = {band->ns[BASELINE] / band->weight, band->ns[CANDIDATE] / band->weight},
            .frames = {round(band->frames[BASELINE]), round(band->frames[CANDIDATE])},
        };
    }
    return true;
}

static void take_outcome(const struct outcome *outcome, struct row *row)
{
    row->estimate = outcome->estimate;
    row->bridge = outcome->bridge;
    row->replayed = outcome->replayed;
    for (int side = 0; side < SIDES; side++)
        row->sides[side].frames_used = round(outcome->frames[side]);
}

/* A gauge that is coarse, or leaves a gap in state, can say much less than the turns do. */
static void prefer_turns_if_sharper(const struct comparison *comparison,
                                    const struct sketches sides[SIDES], struct row *row)
{
    struct row by_turns = *row;
    by_turns.evidence = EVIDENCE_REPEATS;
    estimate_from_runs(comparison, sides, &by_turns);
    bool blurred = estimate_width(row->estimate) >
                   2 * fmax(estimate_width(by_turns.estimate), OVERLAP_SAME_STATE);
    if (blurred && estimate_improves(by_turns.estimate, row->estimate))
        *row = by_turns;
}

bool change_estimate(struct plan *plan, struct sketches sides[SIDES], struct row *row)
{
    struct comparison *comparison = plan->comparison;
    struct bands bands = {.fastest = comparison->fastest};
    struct outcome outcome;
    if (!pairs_compare(plan, row->key, sides, &bands, &outcome))
        return false;
    take_outcome(&outcome, row);
    row->estimate = rounds_allow_for_rhythm(comparison, row->estimate);

    const struct sketch *pair[SIDES] = {sides[BASELINE].items, sides[CANDIDATE].items};
    bool gauged = pair[BASELINE]->gauged;
    row->evidence =
        gauged ? comparison->evidence : change_evidence_without_gauge(comparison, row->kind);
    if (row->evidence == EVIDENCE_REPEATS && !has_repeats(sides))
        row->evidence = EVIDENCE_NONE;
    if (!gauged && has_repeats(sides))
        estimate_from_runs(comparison, sides, row);
    else if (has_repeats(sides) && comparison->in_turns && !comparison->state_follows)
        prefer_turns_if_sharper(comparison, sides, row);

    if (row->evidence == EVIDENCE_NONE)
        allow_for_unseen_state(plan, sides, &outcome, row);
    if (row->evidence == EVIDENCE_INTERLEAVED)
        row->order_effect = interleave_order_effect(&plan->blocks, pair);
    if (row->evidence == EVIDENCE_INTERLEAVED && comparison->sequential)
        interleave_wager(&plan->blocks, pair, row->dearer);
    double offset = offset_between_runs(plan, sides, row);
    struct spread allowances =
        spread_sum(spread_allowance(offset / ESTIMATE_Z), error_of_few_frames(row));
    row->estimate = estimate_plus(
        row->estimate, (struct estimate){range_around(0, row->order_effect), allowances});
    allow_for_few_frames(sides, row);
    row->estimated =
        isfinite(range_width(row->estimate.range)) && isfinite(row->estimate.spread.variance);
    return keep_states(&comparison->state_pools[plan->worker], &bands, offset, row);
}

struct spread change_error_of_mean(const struct sketches *sketches, const struct row_side *side)
{
    double n = (double)sketches->count, offset = RUN_OFFSET, scatter = 0;
    struct spread within = {0};
    if (side->mean_ns == 0)
        return within;
    for (const struct sketch *one = sketches->items; one < sketches->items + sketches->count;
         one++) {
        struct spread own = spread_sum(noise_of_mean(&one->noise, 1), one->scale.spread);
        within = spread_sum(within, spread_scaled(own, 1 / square(n)));
        offset += RUN_OFFSET_NS * one->body.calls * one->rate / side->mean_ns / n;
        scatter += square(one->mean_ns / side->mean_ns - 1);
    }
    if (n > 1)
        within = spread_at_least((struct spread){scatter / (n - 1) / n, n - 1}, within);
    double lone = LONE_READING_SD / pow(side->frames, 1.5);
    return spread_sum(within, spread_allowance(hypot(offset / ESTIMATE_Z, lone)));
}
