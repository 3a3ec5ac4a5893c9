#include "daemon/analysis/verdict/response.h"

#include <math.h>

#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/trend.h"

#define KNOT_WIDTH 0.02
#define KNOT_FRAMES 4
#define SIMILAR_COST 0.2 /* a shader much dearer or cheaper may be bound by something else */

/* A changed shader need not respond exactly as the one that was measured. These are shares of the
 * distance between the states: one that always applies, and one that more curves wear down. */
#define TRANSFER_ERROR 0.02
#define LONE_CURVE_ERROR 0.08

static struct knot make_knot(const struct cell_group *group, const struct noise *noise)
{
    struct spread error = noise_of_mean(noise, group->frames / (double)noise->count);
    struct knot knot = {.level = (float)log(group->mean_ns),
                        .error = (float)(ESTIMATE_Z * sqrt(fmin(error.variance, noise->variance)))};
    for (int i = 0; i < STATE_AXES; i++)
        knot.state[i] = (float)group->state.axes[i];
    return knot;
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
    size_t count = 0;
    for (size_t i = 0; i < sketch->cell_count; i++) {
        if (sketch->cells[i].cell->settled)
            settled[count++] = sketch->cells[i];
    }
    for (struct cell_group group = {0}; group.end < count;) {
        group = trend_group(settled, count, group.end, KNOT_WIDTH);
        if (group.frames >= KNOT_FRAMES && group.mean_ns > 0)
            add_knot(&curve, make_knot(&group, &sketch->settled_noise));
    }
    curve.count = curve.count > 1 ? curve.count : 0;
    return curve;
}

/* Nothing is interpolated, since the response may bend anywhere between two knots. Instead each
 * knot limits the level by the most that state can do. */
static struct range level_at(const struct response *curve, const struct state *state)
{
    struct range level = {-INFINITY, INFINITY};
    for (const struct knot *knot = curve->knots; knot < curve->knots + curve->count; knot++) {
        struct state from;
        for (int i = 0; i < STATE_AXES; i++)
            from.axes[i] = knot->state[i];
        struct range effect = state_effect(&from, state);
        level.low = fmax(level.low, knot->level - knot->error + effect.low);
        level.high = fmin(level.high, knot->level + knot->error + effect.high);
    }
    return (struct range){fmin(level.low, level.high), fmax(level.low, level.high)};
}

static bool could_describe(const struct response *curve, const struct sketch *sketch)
{
    struct cell_group all = trend_group(sketch->cells, sketch->cell_count, 0, INFINITY);
    return range_distance(level_at(curve, &all.state), range_around(log(all.mean_ns), 0)) <=
           SIMILAR_COST;
}

void responses_add(struct responses *curves, const struct response *curve,
                   const struct sketch *like[SIDES])
{
    if (curve->count > 0 && curves->count < RESPONSES_MAX &&
        (could_describe(curve, like[BASELINE]) || could_describe(curve, like[CANDIDATE])))
        curves->items[curves->count++] = *curve;
}

struct range responses_effect(const struct responses *curves, const struct state *from,
                              const struct state *to)
{
    struct range bound = state_effect(from, to), effects[RESPONSES_MAX];
    double sharpest = INFINITY, middles[RESPONSES_MAX], width = 0;
    for (size_t i = 0; i < curves->count; i++) {
        effects[i] =
            range_minus(level_at(&curves->items[i], to), level_at(&curves->items[i], from));
        sharpest = fmin(sharpest, range_width(effects[i]));
    }
    if (sharpest >= range_width(bound))
        return bound;

    /* Curves that come near both states have the say; how far they disagree widens the answer. */
    size_t count = 0;
    for (size_t i = 0; i < curves->count; i++) {
        if (range_width(effects[i]) <= 2 * sharpest + 0.05 * range_width(bound)) {
            middles[count++] = range_middle(effects[i]);
            width += range_width(effects[i]);
        }
    }
    double n = (double)count,
           scatter = count > 1 ? ESTIMATE_Z * sqrt(stats_variance(middles, count)) : 0;
    double transfer = (TRANSFER_ERROR + LONE_CURVE_ERROR / n) * state_distance(from, to);
    struct range learned =
        range_around(stats_mean(middles, count), hypot(width / n / 2, hypot(scatter, transfer)));
    if (range_distance(learned, bound) > 0)
        return bound;
    return (struct range){fmax(learned.low, bound.low), fmin(learned.high, bound.high)};
}
