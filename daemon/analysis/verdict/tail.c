#include "daemon/analysis/verdict/tail.h"

#include <math.h>

#include "common/buffer.h"
#include "daemon/analysis/stats.h"

enum {
    SAMPLES = 128,
    LEAST_FRAMES = 20,
};

/* Up to SAMPLES values from all over the run. Returns how many. */
static size_t sample(const double *ns, size_t count, double *picked)
{
    size_t wanted = count < SAMPLES ? count : SAMPLES;
    for (size_t i = 0; i < wanted; i++)
        picked[i] = ns[i * count / wanted];
    return wanted;
}

static size_t keep_from(const double *ns, size_t count, double least, double *kept)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        kept[size] = ns[i]; /* a branch here would often be mispredicted */
        size += ns[i] >= least;
    }
    return size;
}

/* Selects among the top twentieth only, unless a sample misjudged where that begins. */
bool tail_p99(const double *ns, size_t count, struct pool *scratch, double *out_ns)
{
    double picked[SAMPLES], *top;
    if (!POOL_TAKE(scratch, top, count))
        return false;
    double from_top = 0.01 * (double)(count - 1);
    size_t size =
        keep_from(ns, count, stats_quantile(picked, sample(ns, count, picked), 0.95), top);
    if ((double)size < from_top + 2)
        size = keep_from(ns, count, -INFINITY, top);
    *out_ns = size > 1 ? stats_quantile(top, size, 1 - from_top / (double)(size - 1)) : top[0];
    pool_rewind(scratch, scratch->used - 1);
    return true;
}

double tail_refresh_hz(const double *ns, size_t count)
{
    static const double RATES_HZ[] = {30, 50, 60, 72, 75, 90, 100, 120, 144, 165, 240};
    double picked[SAMPLES];
    size_t size = sample(ns, count, picked);
    for (size_t i = 0; size >= LEAST_FRAMES && i < COUNT_OF(RATES_HZ); i++) {
        /* A paced frame that comes late is followed by one that comes early, so the frames near
         * the interval average to it closely, even where they jitter. */
        double near = 0, error = 0;
        for (size_t k = 0; k < size; k++) {
            double off = picked[k] * RATES_HZ[i] / 1e9 - 1;
            near += fabs(off) < 0.1;
            error += fabs(off) < 0.1 ? off : 0;
        }
        if (near >= 0.8 * (double)size && fabs(error / near) < 0.005)
            return RATES_HZ[i];
    }
    return 0;
}
