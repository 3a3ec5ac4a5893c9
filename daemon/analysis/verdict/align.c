#include "daemon/analysis/verdict/align.h"

#include <math.h>

#include "daemon/analysis/stats.h"

enum {
    LEAST_FRAMES = 48,
    MOST_FRAMES = 8192,
    MOST_LAG = 600, /* ten seconds */
    PLACES = 384,   /* at which two contours are compared */
};

#define LEAST_RISE 0.005 /* on average; less is a steady scene */
#define MOST_MISFIT 0.35 /* of the contours' size; unrelated ones differ by 0.7 */

size_t contour_span(size_t shortest_run_frames)
{
    size_t span = shortest_run_frames / 128;
    return span < 2 ? 2 : span > 32 ? 32 : span;
}

/* A rise compares the next `span` frames with the last. That drops the level of the cost, and with
 * it the change and slow moves of state, and it averages noise away. */
bool contour_make(const struct costs *costs, size_t span, struct pool *pool, struct contour *out)
{
    size_t frames = costs->count < MOST_FRAMES ? costs->count : MOST_FRAMES;
    *out = (struct contour){0};
    if (frames < LEAST_FRAMES)
        return true;
    if (!POOL_TAKE(pool, out->rises, frames))
        return false;
    size_t count = frames - 2 * span + 1;
    double size = 0;
    for (size_t i = 0; i < count; i++) {
        double before = stats_mean(costs->ns + i, span),
               after = stats_mean(costs->ns + i + span, span);
        out->rises[i] = (float)(2 * (after - before) / fmax(after + before, 1));
        size += fabsf(out->rises[i]);
    }
    out->count = size / (double)count >= LEAST_RISE ? count : 0;
    return true;
}

/* Absolute differences, so that a jump of state in one run does not outweigh the rest. */
static double misfit_at(const struct contour *a, const struct contour *b, long lag)
{
    size_t skip_a = lag < 0 ? (size_t)-lag : 0, skip_b = lag > 0 ? (size_t)lag : 0;
    size_t count = a->count - skip_a < b->count - skip_b ? a->count - skip_a : b->count - skip_b;
    float difference = 0, size = 0;
    for (size_t i = 0, stride = count / PLACES + 1; i < count; i += stride) {
        float x = a->rises[skip_a + i], y = b->rises[skip_b + i];
        difference += fabsf(x - y);
        size += fabsf(x) + fabsf(y);
    }
    return size > 0 ? difference / size : 1;
}

bool contour_align(const struct contour *a, const struct contour *b, long *lag)
{
    size_t shorter = a->count < b->count ? a->count : b->count;
    long most = shorter / 4 < MOST_LAG ? (long)(shorter / 4) : MOST_LAG;
    double best = MOST_MISFIT;
    for (long step = 0; shorter > 0 && step <= 2 * most; step++) {
        long tried = step % 2 ? -(step + 1) / 2 : step / 2; /* 0, -1, 1, -2, ... */
        double misfit = misfit_at(a, b, tried);
        if (misfit < best) {
            best = misfit;
            *lag = tried;
        }
    }
    return best < MOST_MISFIT;
}
