/* stats: general statistics. Inputs hold no NAN. What cannot be computed, such as the mean of
 * nothing, is NAN. */
#ifndef GEAR_STATS_H
#define GEAR_STATS_H
#include "common/model.h"

double stats_mean(const double *values, size_t count);
double stats_variance(const double *values, size_t count); /* unbiased; needs two values */

/* These reorder `values`, in linear time. After stats_select the value of that rank, counted from
 * 0, is in its sorted place, with none larger before it and none smaller after it. */
double stats_select(double *values, size_t count, size_t rank);
double stats_quantile(double *values, size_t count, double fraction); /* interpolates linearly */
double stats_median(double *values, size_t count);

/* The median absolute deviation from `centre`, scaled to match a normal distribution's standard
 * deviation. Overwrites `values`. */
double stats_robust_sd(double *values, size_t count, double centre);

void stats_sort(double *values, size_t count);

/* The value that a share `p` of the distribution lies below, for 0 < p < 1. The degrees of
 * freedom may be fractional, from 1 to INFINITY. */
double stats_normal_quantile(double p);
double stats_t_quantile(double p, double freedom);
double stats_t_tail(double t, double freedom); /* the chance of a value above `t` */

/* The tick of the clock behind the durations, such as 65,536 ns in stock Chrome: their greatest
 * common divisor. It is 1 if they are all equal, which shows no tick. */
int64_t stats_timestamp_step(const struct samples *samples);

#endif
