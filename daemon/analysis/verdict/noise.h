/* noise: how far the mean of a sequence can be trusted when neighbouring values are correlated. */
#ifndef GEAR_NOISE_H
#define GEAR_NOISE_H
#include <stddef.h>

#include "daemon/analysis/verdict/estimate.h"

enum {
    NOISE_BATCHES = 24, /* enough to estimate a variance, and each still long */
};

/* All zero for fewer than two values. */
struct noise {
    size_t count;
    double variance;        /* of single values */
    double jitter;          /* the part of that variance which is new in every value */
    struct spread long_run; /* the variance of the mean, times the count */
    double swing;           /* between high and low stretches of the sequence */
};

/* The values are relative deviations, in the order of time. */
struct noise noise_measure(const double *values, size_t count);

/* The same for values that are made a few at a time, and so need no array. */
struct noise_source {
    void (*next)(void *context, double *values, size_t count);
    void *context;
};

struct noise noise_measure_from(struct noise_source source, size_t count);

/* The error of a mean over this share of the values. */
struct spread noise_of_mean(const struct noise *noise, double share);

/* The error of the mean if nothing but jitter counted. */
struct spread noise_of_jitter(const struct noise *noise);

/* Whether the values wander, as under a moving camera, rather than scatter around one level. */
bool noise_wanders(const struct noise *noise);

#endif
