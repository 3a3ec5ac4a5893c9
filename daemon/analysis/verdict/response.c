#include "daemon/analysis/verdict/response.h"

#include <math.h>

#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/trend.h"

#define KNOT_WIDTH 0.02
#define KNOT_FRAMES 4
#define LEAST_BEND 0.05
#define SIMILAR_COST 0.2 /* a shader much dearer or cheaper may be bound by something else */

/* A changed shader need not respond exactly as the one that was measured. These are shares of the
 * distance between the states: one that always applies, and one that more curves wear down. */
#define TRANSFER_ERROR 0.02
#define LONE_CURVE_ERROR 0.08

static const struct estimate UNKNOWN_EFFECT = {.range = {-INFINITY, INFINITY}};

static struct knot knot_at(const struct state *state, double level, double sd)
{
    struct knot knot = {.level = (float)level, .error = (float)(ESTIMATE_Z * sd)};
    for (int i = 0; i < STATE_AXES; i++)
        knot.state[i] = (float)state->axes[i];
    return knot;
}

static struct knot make_knot(const struct cell_group *group, const struct noise *noise)
{
    struct spread error = noise_of_mean(noise, group->frames / (double)noise->count);
    return knot_at(&group->state, log(group->mean_ns), sqrt(fmin(error.variance, noise->variance)));
}

/* When the curve is full, the least certain knot makes way. */
static void add_knot(struct response *curve, struct knot knot)
{
    if (curve->count < RESPONSE_KNOTS) {
        curve->knots[curve->count++] = knot;
        return;
    }
    struct knot *worst = curve->knots;
    for (struct knot *other = worst; other < curve->knots + RESPONSE_KNOTS; other++)
        worst = other->error > worst->error ? other : worst;
    if (knot.error < worst->error)
        *worst = knot;
}

struct response response_learn(const struct sketch *sketch)
{
    struct response curve = {0};
    if (sketch->settled_noise.count == 0 || noise_wanders(&sketch->settled_noise))
        return curve;

    struct cell_cost settled[GAUGE_MAX_CELLS];
    size_t count = sketch_cells(sketch, true, settled);
    for (struct cell_group group = {0}; group.end < count;) {
        group = trend_group(settled, count, group.end, KNOT_WIDTH);
        if (group.frames >= KNOT_FRAMES && group.mean_ns > 0)
            add_knot(&curve, make_knot(&group, &sketch->settled_noise));
    }
    curve.count = curve.count > 1 ? curve.count : 0;
    return curve;
}

/* The mean states of a run's faster and slower frames. False if they are much the same. */
static bool find_extremes(const struct sketch *sketch, struct state *fast, struct state *slow)
{
    struct cell_group all = trend_group(sketch->cells, sketch->cell_count, 0, INFINITY);
    size_t faster = 0;
    while (faster < sketch->cell_count &&
           state_rank(&sketch->cells[faster].cell->state) < state_rank(&all.state))
        faster++;
    if (faster == 0 || faster == sketch->cell_count)
        return false;
    *fast = trend_group(sketch->cells, faster, 0, INFINITY).state;
    *slow = trend_group(sketch->cells, sketch->cell_count, faster, INFINITY).state;
    return state_distance(fast, slow) >= KNOT_WIDTH;
}

struct response response_from_slope(const struct sketch *pair[SIDES], double slope, double slope_sd)
{
    struct state fastest = {0}, slowest = {0}, fast, slow;
    bool moved = false;
    for (int side = 0; side < SIDES; side++) {
        if (!find_extremes(pair[side], &fast, &slow))
            continue;
        fastest = moved && state_rank(&fastest) < state_rank(&fast) ? fastest : fast;
        slowest = moved && state_rank(&slowest) > state_rank(&slow) ? slowest : slow;
        moved = true;
    }
    if (!moved)
        return (struct response){0};
    double length = state_rank(&slowest) - state_rank(&fastest);
    return (struct response){
        2, {knot_at(&fastest, 0, 0), knot_at(&slowest, slope * length, slope_sd * length)}};
}

static struct state state_of(const struct knot *knot)
{
    struct state state;
    for (int i = 0; i < STATE_AXES; i++)
        state.axes[i] = knot->state[i];
    return state;
}

static bool could_describe(const struct response *curve, const struct sketch *sketch)
{
    struct cell_group all = trend_group(sketch->cells, sketch->cell_count, 0, INFINITY);
    struct state known = state_of(curve->knots);
    struct range step = range_around(log(all.mean_ns) - curve->knots->level, 0);
    return range_distance(step, state_effect(&known, &all.state)) <= SIMILAR_COST;
}

void responses_add(struct responses *curves, const struct response *curve,
                   const struct sketch *like[SIDES])
{
    if (curve->count > 0 && curves->count < RESPONSES_MAX &&
        (could_describe(curve, like[BASELINE]) || could_describe(curve, like[CANDIDATE])))
        curves->items[curves->count++] = *curve;
}

/* The straight line between two knots. */
struct chord {
    struct state start, step;
    double length, rise, error;
};

static struct chord chord_between(const struct knot *a, const struct knot *b)
{
    struct chord chord = {.start = state_of(a),
                          .step = state_of(b),
                          .rise = b->level - a->level,
                          .error = sqrt(square(a->error) + square(b->error))};
    chord.length = state_distance(&chord.start, &chord.step);
    state_add(&chord.step, &chord.start, -1);
    return chord;
}

/* The point of the chord that is nearest to `state`, and how far along it lies, from 0 to 1. */
static double nearest_on(const struct chord *chord, const struct state *state, struct state *point)
{
    double along = 0, squares = 0, slack = KNOT_WIDTH / 2 / chord->length;
    for (int i = 0; i < STATE_AXES; i++) {
        along += (state->axes[i] - chord->start.axes[i]) * chord->step.axes[i];
        squares += square(chord->step.axes[i]);
    }
    along = fmin(fmax(along / squares, -slack), 1 + slack);
    *point = chord->start;
    state_add(point, &chord->step, along);
    return along;
}

/* How much of the way between matched frames can, on average, lie beyond the chord's slow end,
 * given their mean and scatter: by Scarf's bound on the excess, and Cantelli's on the share out
 * there. */
static double overhang(const struct chord *chord, const struct state *mean, double sd, double gap)
{
    double end = state_rank(&chord->start) + fmax(state_rank(&chord->step), 0) + KNOT_WIDTH / 2;
    double margin = fmax(end - state_rank(mean), 0), squares = square(sd) + square(margin);
    return sd > 0 ? fmin((sqrt(squares) - margin) / 2, gap / 2 * square(sd) / squares) : 0;
}

/* How far a bend in the response could take it from this part of the chord. A bend between the
 * knots cannot matter for all of the chord or none of it, and has little room if the slope is near
 * either limit. Past the slow end, a pass that waited for memory may begin to wait for the clock.
 */
static double bend_error(const struct chord *chord, const struct crossing *crossing, double part)
{
    double slope = fabs(chord->rise) / chord->length,
           steeper = fmax(STATE_MOST_RESPONSE - slope, 0);
    double room = fmin(LEAST_BEND + 2 * fmin(slope, steeper), STATE_MOST_RESPONSE / 2);
    double between = fmin(part, fabs(1 - part)) * chord->length +
                     fmin((crossing->from_sd + crossing->to_sd) / 2, crossing->gap);
    double beyond = overhang(chord, &crossing->from, crossing->from_sd, crossing->gap) +
                    overhang(chord, &crossing->to, crossing->to_sd, crossing->gap);
    return room * between + steeper * beyond;
}

/* The way from one state to the other leads to the chord, along it, and off it again. Only the
 * middle part is learned; nothing is extrapolated. */
static struct estimate effect_along(const struct chord *chord, const struct crossing *crossing,
                                    double width_to_beat)
{
    struct state on, off;
    double part = nearest_on(chord, &crossing->to, &off) - nearest_on(chord, &crossing->from, &on);
    struct range effect = range_around(part * chord->rise, 0);
    effect = range_minus(range_minus(effect, state_effect(&on, &crossing->from)),
                         state_effect(&crossing->to, &off));
    if (range_width(effect) >= width_to_beat)
        return UNKNOWN_EFFECT;
    double variance = square(bend_error(chord, crossing, fabs(part))) + square(part * chord->error);
    return (struct estimate){effect, {variance / square(ESTIMATE_Z), INFINITY}};
}

static struct estimate effect_by(const struct response *curve, const struct crossing *crossing)
{
    struct estimate best = UNKNOWN_EFFECT;
    double least = INFINITY;
    for (size_t i = 0; i < curve->count; i++) {
        for (size_t k = 0; k < i; k++) {
            struct chord chord = chord_between(&curve->knots[k], &curve->knots[i]);
            struct estimate effect =
                chord.length >= KNOT_WIDTH ? effect_along(&chord, crossing, least) : UNKNOWN_EFFECT;
            if (range_width(effect.range) < least && estimate_width(effect) < least) {
                best = effect;
                least = estimate_width(effect);
            }
        }
    }
    return best;
}

struct estimate responses_effect(const struct responses *curves, const struct crossing *crossing)
{
    struct estimate effects[RESPONSES_MAX], mean = {0};
    double distance = state_distance(&crossing->from, &crossing->to), sharpest = INFINITY,
           middles[RESPONSES_MAX];
    for (size_t i = 0; i < curves->count; i++) {
        effects[i] = effect_by(&curves->items[i], crossing);
        sharpest = fmin(sharpest, estimate_width(effects[i]));
    }
    /* Curves that come near both states have the say; how far they disagree widens the answer. */
    size_t count = 0;
    for (size_t i = 0; i < curves->count; i++) {
        if (estimate_width(effects[i]) <= 1.5 * sharpest + 2 * TRANSFER_ERROR * distance) {
            middles[count++] = range_middle(effects[i].range);
            mean = estimate_plus(mean, effects[i]);
        }
    }
    if (isinf(sharpest))
        return UNKNOWN_EFFECT;
    double n = (double)count, scatter = count > 1 ? stats_variance(middles, count) : 0;
    double transfer = (TRANSFER_ERROR + LONE_CURVE_ERROR / n) * distance / ESTIMATE_Z;
    double variance = mean.spread.variance / n + scatter + square(transfer);
    return (struct estimate){{mean.range.low / n, mean.range.high / n},
                             spread_allowance(sqrt(variance))};
}
