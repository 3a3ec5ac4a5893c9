/* state: a performance state as a point with up to three axes (see axis.h), and the one thing that
 * is assumed of any pass: on a slower GPU it is no faster, and at most about as much slower. */
#ifndef GEAR_STATE_H
#define GEAR_STATE_H
#include "daemon/analysis/verdict/estimate.h"

enum {
    STATE_AXES = 3, /* two probes and a spare; or the clock, the memory clock and the level */
};

/* A probe's time includes a launch overhead that the clock does not stretch, so a long pass can
 * slow a little more than the probe does. */
#define STATE_MOST_RESPONSE 1.1

struct state {
    double axes[STATE_AXES]; /* those not in use are 0 */
};

/* The loops over the axes are the innermost of a comparison, and gcc leaves them rolled at -O2. */

/* The least and the greatest step along any axis, with 0 always between them. */
static inline struct range state_steps(const struct state *from, const struct state *to)
{
    struct range steps = {0, 0};
#pragma GCC unroll 3
    for (int i = 0; i < STATE_AXES; i++) {
        double step = to->axes[i] - from->axes[i];
        steps.low = step < steps.low ? step : steps.low;
        steps.high = step > steps.high ? step : steps.high;
    }
    return steps;
}

static inline double state_distance(const struct state *a, const struct state *b)
{
    struct range steps = state_steps(a, b);
    return steps.high > -steps.low ? steps.high : -steps.low;
}

/* How much slower any pass can be at `to` than at `from`. */
static inline struct range state_effect(const struct state *from, const struct state *to)
{
    struct range steps = state_steps(from, to);
    return (struct range){STATE_MOST_RESPONSE * steps.low, STATE_MOST_RESPONSE * steps.high};
}

/* One number that orders states from fast to slow. */
static inline double state_rank(const struct state *state)
{
    double sum = 0;
#pragma GCC unroll 3
    for (int i = 0; i < STATE_AXES; i++)
        sum += state->axes[i];
    return sum;
}

/* For weighted means: add the states, then divide by the weights' sum. */
static inline void state_add(struct state *sum, const struct state *state, double weight)
{
#pragma GCC unroll 3
    for (int i = 0; i < STATE_AXES; i++)
        sum->axes[i] += weight * state->axes[i];
}

static inline struct state state_divided(struct state sum, double weight)
{
#pragma GCC unroll 3
    for (int i = 0; i < STATE_AXES; i++)
        sum.axes[i] /= weight;
    return sum;
}

#endif
