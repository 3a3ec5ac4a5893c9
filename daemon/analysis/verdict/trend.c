#include "daemon/analysis/verdict/trend.h"

#include <math.h>

#define LINE_WIDTH 0.1 /* over this range of state, a response is close to a straight line */

struct cell_group trend_group(const struct cell_cost *cells, size_t count, size_t first,
                              double width)
{
    struct cell_group group = {.first = first, .end = first};
    for (; group.end < count; group.end++) {
        const struct cell_cost *cost = &cells[group.end];
        if (state_distance(&cells[first].cell->state, &cost->cell->state) > width)
            break;
        state_add(&group.state, &cost->cell->state, cost->frames);
        group.frames += cost->frames;
        group.mean_ns += cost->frames * cost->mean_ns;
    }
    group.state = state_divided(group.state, group.frames);
    group.mean_ns /= group.frames;
    return group;
}

static double offset_in(const struct cell_group *group, const struct cell_cost *cost)
{
    return state_rank(&cost->cell->state) - state_rank(&group->state);
}

static double slope_in(const struct cell_group *group, const struct cell_cost *cells)
{
    double products = 0, squares = 0;
    for (size_t i = group->first; i < group->end; i++) {
        double offset = offset_in(group, &cells[i]);
        products += cells[i].frames * offset * (cells[i].mean_ns - group->mean_ns);
        squares += cells[i].frames * offset * offset * group->mean_ns;
    }
    return squares > 0 ? fmin(fmax(products / squares, 0), STATE_MOST_RESPONSE) : 0;
}

/* The group's mean, as far as state could have moved it from that of the largest group. */
static double plausible_ns(const struct cell_group *group, const struct cell_group *largest)
{
    struct range effect = state_effect(&largest->state, &group->state);
    return fmin(fmax(group->mean_ns, largest->mean_ns * exp(effect.low)),
                largest->mean_ns * exp(effect.high));
}

void trend_fit(const struct cell_cost *cells, size_t count, double *expected_ns)
{
    struct cell_group groups[GAUGE_MAX_CELLS], *end = groups, *largest = groups;
    for (size_t first = 0; first < count; first = end->end, end++) {
        *end = trend_group(cells, count, first, LINE_WIDTH);
        largest = end->frames > largest->frames ? end : largest;
    }
    for (const struct cell_group *group = groups; group < end; group++) {
        double level_ns = plausible_ns(group, largest), slope = slope_in(group, cells);
        for (size_t i = group->first; i < group->end; i++)
            expected_ns[i] = level_ns * (1 + slope * offset_in(group, &cells[i]));
    }
}
