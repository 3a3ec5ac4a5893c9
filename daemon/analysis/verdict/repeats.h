/* repeats: compares several runs a side with the run as the unit, so that whatever differs from
 * run to run is in the interval. */
#ifndef GEAR_REPEATS_H
#define GEAR_REPEATS_H
#include "daemon/analysis/verdict/sketch.h"

enum {
    REPEATS_LEAST_RUNS = 3, /* a side; with two, chance alone often gives one side the slow state */
};

struct spread repeats_error_of_mean(const double *values, size_t count);

/* A handful of runs can agree by chance better than their own frames allow. */
struct estimate repeats_with_least_error(struct estimate estimate,
                                         const struct sketches sides[SIDES]);

/* Welch's interval for the difference between the means of two lists. */
struct estimate repeats_difference(const double *values[SIDES], const size_t counts[SIDES]);

/* From the mean of each run. */
struct estimate repeats_by_mean(const struct sketches sides[SIDES]);

/* From the fastest plateau of each run that reached it: for runs taken in turns, that is the same
 * state on both sides. False unless the scene is steady and that is the better estimate.
 * `runs` counts those that were used. */
bool repeats_by_plateau(const struct sketches sides[SIDES], struct estimate *estimate,
                        size_t runs[SIDES]);

#endif
