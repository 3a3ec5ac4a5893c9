#include "daemon/analysis/stats.h"

#include <math.h>
#include <stdlib.h>

#define SD_PER_MAD 1.4826
#define NORMAL_FREEDOM 1e5 /* from here on, t and normal quantiles agree to four digits */

/* Four sums, so that each addition need not wait for the last. */
double stats_mean(const double *values, size_t count)
{
    double a = 0, b = 0, c = 0, d = 0;
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        a += values[i];
        b += values[i + 1];
        c += values[i + 2];
        d += values[i + 3];
    }
    for (; i < count; i++)
        a += values[i];
    return count ? (a + b + c + d) / (double)count : NAN;
}

double stats_variance(const double *values, size_t count)
{
    double mean = stats_mean(values, count), squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return count > 1 ? squares / (double)(count - 1) : NAN;
}

/* Moves the values below `limit` to the front and counts them. The loop has no branch, because
 * one on noisy timings would be mispredicted half of the time. */
static size_t partition_below(double *values, size_t count, double limit)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < limit;
    }
    return below;
}

/* The middle of three scattered values, so that sorted or periodic timings are no worst case. */
static double pick_pivot(const double *values, size_t count, uint64_t *seed)
{
    double picks[3];
    for (size_t i = 0; i < 3; i++) {
        *seed = *seed * 6364136223846793005U + 1442695040888963407U;
        picks[i] = values[(*seed >> 24) % count];
    }
    return fmax(fmin(picks[0], picks[1]), fmin(fmax(picks[0], picks[1]), picks[2]));
}

double stats_select(double *values, size_t count, size_t rank)
{
    uint64_t seed = count;
    while (rank < count) {
        double pivot = pick_pivot(values, count, &seed);
        size_t done = partition_below(values, count, pivot);
        if (rank < done) {
            count = done;
            continue;
        }
        /* Ties are common on a coarse clock. A lopsided split is their sign: set them aside. */
        if (done <= count / 8) {
            done += partition_below(values + done, count - done, nextafter(pivot, INFINITY));
            if (rank < done || done == 0)
                return pivot;
        }
        values += done;
        count -= done;
        rank -= done;
    }
    return NAN;
}

double stats_quantile(double *values, size_t count, double fraction)
{
    if (count == 0)
        return NAN;
    double place = fraction * (double)(count - 1);
    size_t rank = (size_t)place;
    double low = stats_select(values, count, rank), high = INFINITY;
    if (place == (double)rank)
        return low;
    for (size_t i = rank + 1; i < count; i++)
        high = values[i] < high ? values[i] : high;
    return low + (high - low) * (place - (double)rank);
}

double stats_median(double *values, size_t count)
{
    return stats_quantile(values, count, 0.5);
}

double stats_robust_sd(double *values, size_t count, double centre)
{
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - centre);
    return SD_PER_MAD * stats_median(values, count);
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void stats_sort(double *values, size_t count)
{
    if (count > 1)
        qsort(values, count, sizeof *values, ascending);
}

/* log(gamma(x)) by Stirling's series. lgamma() writes a global, so threads cannot share it. */
static double log_gamma(double x)
{
    double product = 1;
    while (x < 8)
        product *= x++;
    double r = 1 / (x * x);
    double series = (1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r / 1680))) / x;
    return (x - 0.5) * log(x) - x + 0.5 * log(2 * M_PI) + series - log(product);
}

static double log_beta(double a, double b)
{
    return log_gamma(a) + log_gamma(b) - log_gamma(a + b);
}

/* The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22). It
 * converges quickly for x below (a + 1) / (a + b + 2). */
static double incomplete_beta(double x, double a, double b)
{
    double c = 1, d = 0, fraction = 1;
    for (int i = 1; i < 2000; i++) {
        double m = floor(i / 2.0);
        double top = i % 2 ? -(a + m) * (a + b + m) : m * (b - m);
        double term = top * x / ((a + i - 1) * (a + i));
        d = 1 / (1 + term * d);
        c = 1 + term / c;
        fraction *= c * d;
        if (i % 2 && fabs(c * d - 1) < 1e-12)
            break;
    }
    return exp(a * log(x) + b * log1p(-x) - log_beta(a, b)) / (a * fraction);
}

double stats_t_tail(double t, double freedom)
{
    if (freedom >= NORMAL_FREEDOM || isinf(t))
        return erfc(t / M_SQRT2) / 2;
    double a = freedom / 2, x = freedom / (freedom + t * t);
    double both =
        x < (a + 1) / (a + 2.5) ? incomplete_beta(x, a, 0.5) : 1 - incomplete_beta(1 - x, 0.5, a);
    return t > 0 ? both / 2 : 1 - both / 2;
}

static double t_density(double t, double freedom)
{
    if (freedom >= NORMAL_FREEDOM)
        return exp(-t * t / 2) / sqrt(2 * M_PI);
    double log_shape = -(freedom + 1) / 2 * log1p(t * t / freedom);
    return exp(log_shape - log_beta(freedom / 2, 0.5)) / sqrt(freedom);
}

/* The t quantile from the normal one, by its expansion in 1 / freedom (Abramowitz and Stegun
 * 26.7.5). True if that is exact to six digits. */
static bool expand_quantile(double z, double freedom, double *t)
{
    double s = z * z, r = 1 / freedom;
    double first = (s + 1) / 4, second = ((5 * s + 16) * s + 3) / 96;
    double third = (((3 * s + 19) * s + 17) * s - 15) / 384;
    double fourth = ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160;
    *t = z * (1 + r * (first + r * (second + r * (third + r * fourth))));
    return (fabs(third) + fabs(fourth)) * r * r * r * r * r * (1 + s) < 1e-6;
}

double stats_t_quantile(double p, double freedom)
{
    /* The tail is convex, so Newton's method climbs from below without overshooting. The
     * expansion is a start that is both near and below. */
    double tail = fmin(p, 1 - p), t = 0;
    if (freedom < NORMAL_FREEDOM && expand_quantile(-stats_normal_quantile(tail), freedom, &t))
        return p < 0.5 ? -t : t;
    for (int i = 0; i < 200; i++) {
        double step = (stats_t_tail(t, freedom) - tail) / t_density(t, freedom);
        t += step;
        if (fabs(step) <= 1e-4 * t)
            break;
    }
    return p < 0.5 ? -t : t;
}

double stats_normal_quantile(double p)
{
    return stats_t_quantile(p, INFINITY);
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

int64_t stats_timestamp_step(const struct samples *samples)
{
    int64_t step = 0, first = DURATION_LOST;
    bool varied = false;
    for (size_t i = 0; i < samples->count && step != 1; i++) {
        int64_t duration = samples->durations_ns[i];
        if (duration == DURATION_LOST)
            continue;
        first = first == DURATION_LOST ? duration : first;
        varied |= duration != first;
        step = common_divisor(duration, step);
    }
    return varied ? step : 1;
}
