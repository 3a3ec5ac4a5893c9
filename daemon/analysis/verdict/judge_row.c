#include <math.h>

#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/judge.h"
#include "daemon/analysis/verdict/repeats.h"
#include "daemon/analysis/verdict/sequential.h"

#define WIDEST_INTERVAL 1e4 /* its upper end over its lower one, beyond which it says nothing */

static bool is_within(struct range interval, double shift, double tolerance)
{
    return expm1(interval.low + shift) >= -tolerance && expm1(interval.high + shift) <= tolerance;
}

/* Even those in a rhythm, since the other program may keep one. And what is a spike in a pass
 * lengthens the frame too, though perhaps by too little to stand out there. */
double judge_doubted_spikes(const struct comparison *comparison, const struct row *row,
                            enum side side)
{
    if (!comparison->disturbed[side] || !kind_follows_state(row->kind))
        return 0;
    double in_passes = row->kind == KIND_FRAME ? comparison->total.sides[side].recurring : 0;
    return fmax(row->sides[side].recurring, in_passes);
}

/* Spikes that may be another program's doing may count for anything from nothing to all. */
static bool allow_for_disturbance(const struct comparison *comparison, struct row *row)
{
    double doubted[SIDES];
    for (enum side side = 0; side < SIDES; side++)
        doubted[side] = judge_doubted_spikes(comparison, row, side);
    row->estimate.range.low -= doubted[CANDIDATE];
    row->estimate.range.high += doubted[BASELINE];
    return doubted[BASELINE] + doubted[CANDIDATE] > row->threshold;
}

static enum doubt main_doubt(const struct row *row, bool disturbed)
{
    double gap = range_width(row->estimate.range), noise = estimate_width(row->estimate) - gap;
    if (row->order_effect > 0)
        return DOUBT_ORDER;
    if (disturbed)
        return DOUBT_DISTURBED;
    if (row->evidence == EVIDENCE_NONE)
        return DOUBT_STATE_UNSEEN;
    if (row->bridge != BRIDGE_NONE && gap > noise)
        return DOUBT_NO_SHARED_STATE;
    if (fmin(row->sides[BASELINE].frames, row->sides[CANDIDATE].frames) < ROW_FEW_FRAMES)
        return DOUBT_FEW_FRAMES;
    bool by_frames = row->evidence != EVIDENCE_INTERLEAVED && row->evidence != EVIDENCE_REPEATS;
    return row->scene_changes && by_frames && !row->replayed ? DOUBT_SCENE : DOUBT_NOISE;
}

/* Whether the change slows the GPU down by enough to undo what holds at equal state. */
static bool is_undone_by_state(const struct comparison *comparison, const struct row *row,
                               double tolerance)
{
    if (!comparison->state_follows || !kind_follows_state(row->kind))
        return false;
    return (row->verdict == VERDICT_FASTER && row->raw_change > -tolerance) ||
           (row->verdict == VERDICT_SAME && row->raw_change > tolerance);
}

/* The states' intervals were made for a single look. */
static void widen_states(const struct comparison *comparison, struct row *row)
{
    double risk = sequential_risk(comparison, row, ESTIMATE_RISK);
    double more = stats_normal_quantile(1 - risk / 2) / ESTIMATE_Z - 1;
    for (struct shared_state *state = row->states; state < row->states + row->state_count;
         state++) {
        double margin = more * (log1p(state->high) - log1p(state->change));
        state->low = expm1(log1p(state->low) - margin);
        state->high = expm1(log1p(state->high) + margin);
    }
}

/* A cache or the scheduler decides what one piece of CPU work takes: one shader's compile took from
 * 0.13 to 28 ms. */
static bool is_lone_on_cpu(const struct row *row)
{
    return !kind_follows_state(row->kind) &&
           fmin(row->sides[BASELINE].frames, row->sides[CANDIDATE].frames) < 2;
}

/* Nothing bounds what a rival took from each side, unless the sides took turns in meeting it. */
static bool is_spoilt_by_rival(const struct comparison *comparison, const struct row *row)
{
    bool repeated = comparison->in_turns && row->sides[BASELINE].runs >= REPEATS_LEAST_RUNS &&
                    row->sides[CANDIDATE].runs >= REPEATS_LEAST_RUNS;
    return (comparison->shared[BASELINE] || comparison->shared[CANDIDATE]) &&
           kind_follows_state(row->kind) && row->evidence != EVIDENCE_INTERLEAVED && !repeated &&
           !comparison->forced;
}

static void withhold_estimate(struct row *row, enum doubt doubt)
{
    row->estimated = false;
    row->state_count = 0;
    row->doubt = doubt;
}

static void judge_estimate(const struct comparison *comparison, struct row *row)
{
    if (is_lone_on_cpu(row)) {
        row->estimated = false;
        row->doubt = DOUBT_FEW_FRAMES;
        return;
    }
    bool disturbed = allow_for_disturbance(comparison, row);
    struct range interval = sequential_interval(comparison, row, ESTIMATE_RISK);
    if (sequential_is_early(comparison) ||
        (comparison->sequential && !(range_width(interval) < log(WIDEST_INTERVAL)))) {
        withhold_estimate(row, DOUBT_EARLY);
        return;
    }
    if (comparison->sequential && row->state_count > 0)
        widen_states(comparison, row);
    double tolerance = row->tolerance;
    double strays = row->sides[CANDIDATE].stray - row->sides[BASELINE].stray;
    row->change = expm1(range_middle(row->estimate.range));
    row->low = expm1(interval.low);
    row->high = expm1(interval.high);

    if ((row->low > 0 || row->high < 0) && fabs(row->change) >= tolerance)
        row->verdict = row->change > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
    else if (!is_within(interval, 0, tolerance))
        row->doubt = main_doubt(row, disturbed);
    else if (!is_within(interval, strays, tolerance))
        row->doubt = DOUBT_OUTLIERS;
    else
        row->verdict = VERDICT_SAME;

    if (is_undone_by_state(comparison, row, tolerance)) {
        row->verdict = VERDICT_INCONCLUSIVE;
        row->doubt = DOUBT_STATE_MOVED;
    }
}

/* No ratio can be taken of zero. A series that never spanned a tick in n frames lasts under three
 * n-ths of one, 19 times out of 20; with less risk, under more of them. */
static void judge_zero(const struct comparison *comparison, struct row *row)
{
    const struct row_side *a = &row->sides[BASELINE], *b = &row->sides[CANDIDATE];
    double frames = fmin(a->frames, b->frames), larger_ns = fmax(a->mean_ns, b->mean_ns);
    double ticks = ceil(-log(sequential_risk(comparison, row, ESTIMATE_RISK)));
    double unseen_ns = ticks * fmax(fmax(a->step_ns, b->step_ns), larger_ns) / frames;
    if (larger_ns + unseen_ns <= LEAST_TOLERANCE_NS)
        row->verdict = VERDICT_SAME;
    else if (fmin(a->mean_ns, b->mean_ns) == 0 && larger_ns / 2 > unseen_ns + LEAST_TOLERANCE_NS)
        row->verdict = a->mean_ns == 0 ? VERDICT_SLOWER : VERDICT_FASTER;
    else
        row->doubt = DOUBT_ZERO;
}

void judge_row(const struct comparison *comparison, struct row *row)
{
    const struct row_side *a = &row->sides[BASELINE], *b = &row->sides[CANDIDATE];
    row->change = row->low = row->high = NAN;
    row->raw_change = a->mean_ns > 0 ? b->mean_ns / a->mean_ns - 1 : NAN;
    row->tolerance = a->mean_ns > 0 ? fmax(row->threshold, LEAST_TOLERANCE_NS / a->mean_ns) : NAN;
    row->verdict = VERDICT_INCONCLUSIVE;

    if (comparison->fairness.mismatch && !comparison->forced)
        row->verdict = VERDICT_INCOMPARABLE;
    else if ((a->runs == 0) != (b->runs == 0))
        row->verdict = a->runs == 0 ? VERDICT_ADDED : VERDICT_REMOVED;
    else if (a->frames == 0 || b->frames == 0)
        row->doubt = DOUBT_NO_READINGS;
    else if (row == &comparison->total && comparison->unread)
        row->doubt = DOUBT_PART_UNREAD;
    else if (row == &comparison->total && comparison->regrouped)
        row->doubt = DOUBT_REGROUPED;
    else if (row->kind == KIND_PROBE)
        row->verdict = VERDICT_SAME; /* its work is fixed; its time is what defines equal state */
    else if (is_spoilt_by_rival(comparison, row))
        withhold_estimate(row, DOUBT_SHARED_GPU);
    else if (row->estimated)
        judge_estimate(comparison, row);
    else
        judge_zero(comparison, row);
}
