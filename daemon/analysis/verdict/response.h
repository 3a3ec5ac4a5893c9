/* response: how a series responds to state, learned from differences within runs that crossed
 * states. Differences within a run cannot come from a change of code. */
#ifndef GEAR_RESPONSE_H
#define GEAR_RESPONSE_H
#include "daemon/analysis/verdict/sketch.h"

enum {
    RESPONSE_KNOTS = 8,
    RESPONSES_MAX = 32, /* for one series; more would not sharpen the answer */
};

/* Floats, because digests store them. */
struct knot {
    float state[STATE_AXES];
    float level, error; /* the logarithm of the body's cost, and its 95% error */
};

struct response {
    uint64_t count;
    struct knot knots[RESPONSE_KNOTS];
};

struct responses {
    size_t count;
    struct response items[RESPONSES_MAX];
};

/* It has no knots unless the scene was steady and the run crossed states. */
struct response response_learn(const struct sketch *sketch);

/* A straight curve with this slope on state_rank(), across the states through which the two runs
 * moved. It has no knots if neither did. */
struct response response_from_slope(const struct sketch *pair[SIDES], double slope,
                                    double slope_sd);

/* Keeps the curve if it has knots, and if a shader of this cost in this state could be the one
 * that it describes. */
void responses_add(struct responses *curves, const struct response *curve,
                   const struct sketch *like[SIDES]);

/* From the mean state of some frames to that of others. */
struct crossing {
    struct state from, to;
    double gap;            /* the mean distance between matched frames */
    double from_sd, to_sd; /* of the frames' ranks */
};

/* How much slower the series is after the crossing. Where no curve reaches, this is no sharper
 * than state_effect(). */
struct estimate responses_effect(const struct responses *curves, const struct crossing *crossing);

#endif
