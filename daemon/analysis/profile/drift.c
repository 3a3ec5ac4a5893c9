#include "daemon/analysis/profile/drift.h"

#include <math.h>

#include "daemon/analysis/profile/state_label.h"
#include "daemon/analysis/stats.h"

/* No pass slows by much more than a probe or the clock does. The slack is for their noise. */
#define MOST_RESPONSE 1.3
#define HELD_STILL 0.25 /* of the series' change: a witness that moved less explains nothing */

struct testimony {
    enum witness witness;
    struct curve curve; /* the logarithm of the time that fixed work takes */
    struct pattern pattern;
};

static void curve_of_clock(const struct curve *clock, struct curve *out)
{
    *out = (struct curve){0};
    for (size_t i = 0; i < clock->count; i++) {
        if (clock->values[i] >= 1) {
            out->places[out->count] = clock->places[i];
            out->values[out->count++] = -log(clock->values[i]);
            out->places[out->count] = clock->places[i + 1];
        }
    }
}

static double movement(const struct testimony *testimony)
{
    return testimony->pattern.shape == SHAPE_STEADY ? 0 : fabs(testimony->pattern.change);
}

static void hear(const struct signals *signals, struct testimony *one, struct testimony *best)
{
    pattern_find(&one->curve, signals->timeline, &one->pattern);
    if (one->curve.count > 1 && (best->witness == WITNESS_NONE || movement(one) > movement(best)))
        *best = *one;
}

/* The witness that moved most. Clock readings lag and round, so any probe goes before them. */
static void choose_witness(const struct signals *signals, struct testimony *best)
{
    struct testimony one = {.witness = WITNESS_PROBE};
    *best = (struct testimony){.witness = WITNESS_NONE};
    for (size_t i = 0; i < signals->probe_count; i++) {
        one.curve = signals->probes[i].curve;
        hear(signals, &one, best);
    }
    if (movement(best) > 0 || !timeline_is_timed(signals->timeline))
        return;
    one.witness = WITNESS_CLOCK;
    curve_of_clock(&signals->readings[STATE_CLOCK_MHZ], &one.curve);
    if (best->witness == WITNESS_NONE || best->curve.least_noise > LEAST_SPEED_CHANGE)
        hear(signals, &one, best);
    one.witness = WITNESS_MEMORY_CLOCK;
    curve_of_clock(&signals->readings[STATE_MEMORY_MHZ], &one.curve);
    hear(signals, &one, best);
}

/* A sparse probe blurs what the work shows sharply, so the finer curve is blurred alike. */
static void blur_like(const struct curve *coarse, struct curve *fine)
{
    struct curve out = *coarse;
    out.least_noise = fine->least_noise;
    for (size_t i = 0; i < out.count; i++)
        out.values[i] =
            curve_quantile(fine, (struct window){out.places[i], out.places[i + 1]}, 0.5);
    *fine = out;
}

/* Whether little is left of the work's movement once its share of the witness's is taken out.
 * Much is left of a changing scene, even one that costs more just when the device is slower. */
static bool follows(const struct signals *signals, const struct curve *work,
                    const struct curve *speed, const struct pattern *pattern)
{
    struct curve rest = *work, witness = *speed;
    if (witness.count < rest.count)
        blur_like(&witness, &rest);
    else
        blur_like(&rest, &witness);
    double moved = pattern_response(pattern, &witness).change;
    double share = fmin(fmax(pattern_response(pattern, &rest).change / moved, 0), MOST_RESPONSE);
    for (size_t i = 0; i < rest.count; i++)
        rest.values[i] -= share * witness.values[i];

    struct pattern left;
    pattern_find(&rest, signals->timeline, &left);
    if (left.shape != SHAPE_STEADY && left.shape != SHAPE_OSCILLATION &&
        fabs(left.change) > fabs(moved) / 2)
        return false;
    double noise = hypot(curve_noise(work), share * speed->least_noise);
    double spread = stats_robust_sd(rest.values, rest.count, stats_median(rest.values, rest.count));
    return spread <= fmax(fabs(moved) / 2, 2 * noise);
}

static void take_pattern(const struct timeline *timeline, const struct pattern *pattern,
                         struct drift *out)
{
    bool timed = timeline_is_timed(timeline);
    out->shape = pattern->shape;
    out->moves = pattern->moves;
    out->from_ns = timed ? pattern->moving.from : TIME_UNKNOWN;
    out->to_ns = timed ? pattern->moving.to : TIME_UNKNOWN;
    out->from_frame = timeline_frame_from(timeline, pattern->moving.from);
    out->to_frame = timeline_frame_from(timeline, pattern->moving.to);
}

/* Names the costliest work that was not steady through the device's change. */
static void explain_by_device(const struct signals *signals, const struct testimony *testimony,
                              struct drift *out)
{
    take_pattern(signals->timeline, &testimony->pattern, out);
    out->cause = CAUSE_DEVICE;
    out->witness_change = expm1(testimony->pattern.change);
    for (const struct series_curve *work = signals->work;
         work < signals->work + signals->work_count; work++) {
        double change = pattern_response(&testimony->pattern, &work->curve).change;
        bool moved = fabs(change) >= LEAST_SPEED_CHANGE;
        bool explained = follows(signals, &work->curve, &testimony->curve, &testimony->pattern) &&
                         (!moved || change * testimony->pattern.change > 0);
        if (!isnan(change) && (moved || !explained)) {
            out->series = work->series;
            out->change = expm1(change);
            out->cause = explained ? CAUSE_DEVICE : CAUSE_BOTH;
            return;
        }
    }
}

/* Looks for a change of label within a tenth of the run of the movement, as thermal states lag. */
static bool state_changed(const struct signals *signals, const struct states *states,
                          struct drift *out)
{
    int64_t slack = (signals->timeline->to - signals->timeline->from) / 10;
    for (size_t i = 1; out->from_ns != TIME_UNKNOWN && i < states->count; i++) {
        const struct stretch *after = &states->stretches[i];
        if (after->start_ns >= out->from_ns - slack && after->start_ns <= out->to_ns + slack &&
            strcmp(after->label, after[-1].label) != 0 && strcmp(after->label, "unknown") != 0 &&
            strcmp(after[-1].label, "unknown") != 0) {
            out->state_before = out->state_after ? out->state_before : i - 1;
            out->state_after = i;
        }
    }
    return out->state_after > 0;
}

/* A sparse or coarse witness may show no pattern by itself, and yet move when the work does. To
 * clear the device it must be precise enough to have seen a change of this size. */
static enum drift_cause cause_by_witness(const struct signals *signals, const struct curve *work,
                                         const struct pattern *pattern, const struct curve *speed)
{
    struct response response = pattern_response(pattern, speed);
    double share = response.change / pattern->change;
    double error = response.error / fabs(pattern->change);
    if (share < HELD_STILL && share + 3 * error < 2 * HELD_STILL)
        return CAUSE_WORKLOAD;
    bool moved = share >= 2 * HELD_STILL && share >= 4 * error;
    return moved && follows(signals, work, speed, pattern) ? CAUSE_DEVICE : CAUSE_UNKNOWN;
}

static void explain_work(const struct signals *signals, const struct states *states,
                         const struct testimony *testimony, const struct curve *work,
                         const struct pattern *pattern, struct drift *out)
{
    if (testimony->witness == WITNESS_PROBE || testimony->witness == WITNESS_CLOCK) {
        out->cause = cause_by_witness(signals, work, pattern, &testimony->curve);
        out->witness_change = expm1(pattern_response(pattern, &testimony->curve).change);
    } else if (state_changed(signals, states, out)) {
        out->witness = WITNESS_STATE;
        out->cause = CAUSE_DEVICE;
    } else {
        bool locked = state_is_locked(signals, signals->reading_window);
        out->witness = locked ? WITNESS_LOCK : WITNESS_NONE;
        out->cause = locked ? CAUSE_WORKLOAD : CAUSE_UNKNOWN;
    }
}

void drift_find(const struct signals *signals, const struct states *states, struct drift *out)
{
    struct testimony testimony;
    choose_witness(signals, &testimony);
    *out = (struct drift){
        .witness = testimony.witness, .series = NO_SERIES, .change = NAN, .witness_change = NAN};
    if (movement(&testimony) > 0) {
        explain_by_device(signals, &testimony, out);
        /* Under a power cap the readings jitter more than the clock does: the work must agree. */
        double least = out->shape == SHAPE_OSCILLATION ? LEAST_SWING : 0;
        if (out->witness != WITNESS_PROBE && out->cause == CAUSE_DEVICE &&
            !(fabs(out->change) > least))
            out->shape = SHAPE_STEADY;
        return;
    }
    struct pattern pattern;
    const struct series_curve *work = signals_moving_work(signals, &pattern);
    if (!work)
        return;
    take_pattern(signals->timeline, &pattern, out);
    out->series = work->series;
    out->change = expm1(pattern.change);
    explain_work(signals, states, &testimony, &work->curve, &pattern, out);
    /* Costs that come and go on a steady device are what any moving camera gives. */
    if (out->cause == CAUSE_WORKLOAD && out->shape == SHAPE_OSCILLATION)
        out->shape = SHAPE_STEADY;
}
