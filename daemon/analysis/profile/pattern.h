/* pattern: whether a curve of logarithms moves over the run, and in what shape. */
#ifndef GEAR_PROFILE_PATTERN_H
#define GEAR_PROFILE_PATTERN_H
#include "daemon/analysis/profile/plateaus.h"

/* The least oscillation that counts, as a logarithm. A steady power cap jitters by less. */
#define LEAST_SWING 0.05

enum shape {
    SHAPE_STEADY,
    SHAPE_WARM_UP, /* it settles early, and stays */
    SHAPE_STEP,
    SHAPE_SLIDE,
    SHAPE_OSCILLATION, /* it goes and comes back, once or many times */
};

struct pattern {
    enum shape shape;
    double change;        /* after less before; for an oscillation, high less low */
    struct window moving; /* where the change happens */
    int moves;            /* how often it crosses between its levels */
    struct curve phase;   /* 0 before or low, 1 after or high */
};

void pattern_find(const struct curve *curve, const struct timeline *timeline, struct pattern *out);

struct response {
    double change, error; /* the error is one standard error */
};

/* How another curve differs between the same two phases. NAN if it does not span them. */
struct response pattern_response(const struct pattern *pattern, const struct curve *curve);

#endif
