#include "daemon/analysis/verdict/noise.h"

#include <math.h>
#include <string.h>

#include "daemon/analysis/stats.h"

enum {
    BLOCK = 512, /* values, which stay in the fastest cache */
};

#define LEAST_STRETCHES 2.5 /* even a run that is one long slide shows a start and an end */
#define WANDER_SD 0.03      /* more than a gauge's errors leave behind, less than a camera moves */

/* The correlation of neighbours, less the downward bias that a short sequence gives it. */
static double correlation(const double *means, size_t count)
{
    double mean = stats_mean(means, count), products = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += square(means[i] - mean);
        products += i ? (means[i] - mean) * (means[i - 1] - mean) : 0;
    }
    if (count < NOISE_BATCHES / 2 || squares <= 0)
        return 0;
    double n = (double)count;
    return fmin(fmax((n * products / squares + 1) / (n - 4), 0), 1);
}

/* Batch means, counted as fewer independent stretches where they are still correlated. */
static struct spread variance_of_mean(const double *means, size_t count)
{
    double n = (double)count, rho = correlation(means, count);
    double stretches = fmax(n * (1 - rho) / (1 + rho), fmin(n, LEAST_STRETCHES));
    double scatter = stats_variance(means, count) * (n - 1) / n;
    return (struct spread){scatter / (stretches - 1), stretches - 1};
}

/* The first, second or third largest of the means times `sign`, in one pass without branches. */
static double near_extreme(const double *means, size_t count, double sign, size_t skipped)
{
    _Static_assert(NOISE_BATCHES / 12 <= 2, "at most two are skipped");
    double top[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        double value = sign * means[i];
        for (size_t k = 0; k < 3; k++) {
            double held = top[k];
            top[k] = held > value ? held : value;
            value = held < value ? held : value;
        }
    }
    return sign * top[skipped];
}

/* Leaves out a twelfth at either end: what is that brief hardly moves a mean. */
static double swing_of(const double *means, size_t count)
{
    size_t skipped = count / 12;
    double low = near_extreme(means, count, -1, skipped);
    double high = near_extreme(means, count, 1, skipped);
    return 2 * atanh(fmin((high - low) / 2, 0.9));
}

struct sums {
    double values, squares, steps; /* the last is of squared differences between neighbours */
};

/* Two at a time, so that there are half as many additions to wait for. */
static struct sums sum_up(const double *values, size_t count, double previous, struct sums sums)
{
    size_t i = 0;
    for (; i + 1 < count; i += 2) {
        double a = values[i], b = values[i + 1];
        sums.values += a + b;
        sums.squares += square(a) + square(b);
        sums.steps += square(a - previous) + square(b - a);
        previous = b;
    }
    if (i < count) {
        sums.values += values[i];
        sums.squares += square(values[i]);
        sums.steps += square(values[i] - previous);
    }
    return sums;
}

/* Sums the source's next `count` values. *previous is the one before them, or NAN at the start. */
static struct sums sum_batch(struct noise_source source, size_t count, double *previous)
{
    struct sums sums = {0};
    double block[BLOCK];
    for (size_t size; count > 0; count -= size) {
        size = count < BLOCK ? count : BLOCK;
        source.next(source.context, block, size);
        sums = sum_up(block, size, isnan(*previous) ? block[0] : *previous, sums);
        *previous = block[size - 1];
    }
    return sums;
}

static void next_in_array(void *context, double *values, size_t count)
{
    const double **next = context;
    memcpy(values, *next, count * sizeof *values);
    *next += count;
}

struct noise noise_measure(const double *values, size_t count)
{
    return noise_measure_from((struct noise_source){next_in_array, (void *)&values}, count);
}

struct noise noise_measure_from(struct noise_source source, size_t count)
{
    if (count < 2)
        return (struct noise){0};
    size_t batches = count < NOISE_BATCHES ? count : NOISE_BATCHES;
    double means[NOISE_BATCHES], total = 0, squares = 0, steps = 0, previous = NAN;
    for (size_t batch = 0; batch < batches; batch++) {
        size_t size = (batch + 1) * count / batches - batch * count / batches;
        struct sums sums = sum_batch(source, size, &previous);
        means[batch] = sums.values / (double)size;
        total += sums.values;
        squares += sums.squares;
        steps += sums.steps;
    }

    double n = (double)count;
    struct noise noise = {.count = count,
                          .variance = fmax(0, squares - total * total / n) / (n - 1)};
    noise.jitter =
        count < NOISE_BATCHES ? noise.variance : fmin(steps / (2 * (n - 1)), noise.variance);
    noise.long_run = spread_scaled(variance_of_mean(means, batches), n);
    noise.swing = swing_of(means, batches);
    return noise;
}

struct spread noise_of_mean(const struct noise *noise, double share)
{
    if (noise->count == 0)
        return (struct spread){0};
    /* A periodic cost cancels over a whole run, but not over frames picked from it. */
    double picked = noise->variance * (1 - share);
    double variance = fmax(noise->long_run.variance, picked) / ((double)noise->count * share);
    return (struct spread){variance, noise->long_run.freedom};
}

struct spread noise_of_jitter(const struct noise *noise)
{
    double n = (double)noise->count;
    return noise->count ? (struct spread){noise->jitter / n, n - 1} : (struct spread){0};
}

bool noise_wanders(const struct noise *noise)
{
    double slow = noise->variance - noise->jitter;
    double by_chance = 4 * noise->variance / sqrt(fmax((double)noise->count, 1));
    return slow > square(WANDER_SD) && slow > by_chance;
}
