#include "daemon/analysis/verdict/spikes.h"

#include <math.h>
#include <string.h>

#include "daemon/analysis/stats.h"

enum {
    NEIGHBOURS = 9,      /* their median follows a step or a stretch of five frames, not a spike */
    FENCE_SAMPLES = 128, /* enough to find the usual scatter */
    LEAST_EPISODES = 3,  /* twice may be coincidence */
};

#define LEAST_FENCE 0.2    /* a clock seldom moves further for just a frame or two */
#define FENCE_QUANTILE 0.8 /* what more than a fifth of the frames do is no outlier */
#define FENCE_FACTOR 4     /* times that quantile: five standard deviations of normal noise */
#define LEAST_SPAN 0.25    /* spikes within less of the run are one event, such as loading */

static const double *neighbours_of(const struct costs *costs, size_t i)
{
    size_t first = i < NEIGHBOURS / 2 ? 0 : i - NEIGHBOURS / 2, last = costs->count - NEIGHBOURS;
    return costs->ns + (first < last ? first : last);
}

static double median_near(const struct costs *costs, size_t i)
{
    const double *window = neighbours_of(costs, i);
    double median = -INFINITY;
    for (int k = 0; k < NEIGHBOURS; k++) {
        int below = 0;
        for (int other = 0; other < NEIGHBOURS; other++)
            below += window[other] < window[k];
        median = below <= NEIGHBOURS / 2 && window[k] > median ? window[k] : median;
    }
    return median;
}

/* How many times its neighbours' median a frame must cost to be a spike. */
static double find_fence(const struct costs *costs)
{
    double deviations[FENCE_SAMPLES];
    size_t count = costs->count < FENCE_SAMPLES ? costs->count : FENCE_SAMPLES;
    size_t stride = costs->count / count;
    for (size_t k = 0; k < count; k++) {
        /* The uneven offset keeps the stride from falling in step with a periodic cost. */
        size_t i = k * costs->count / count + k * k / 3 % stride;
        double median = median_near(costs, i);
        deviations[k] = fabs(costs->ns[i] - median) / fmax(median, costs->step_ns);
    }
    return 1 + fmax(LEAST_FENCE, FENCE_FACTOR * stats_quantile(deviations, count, FENCE_QUANTILE));
}

/* Whether most neighbours lie below `limit`, which is to say that their median does. */
static bool stands_out(const struct costs *costs, size_t i, double limit)
{
    const double *window = neighbours_of(costs, i);
    int below = 0;
    for (int k = 0; k < NEIGHBOURS; k++)
        below += window[k] < limit;
    return below > NEIGHBOURS / 2;
}

/* The first frame from `first` on that may be a spike. A spike stands above five of its eight
 * neighbours, and so above one of the nearest four. */
static size_t skip_even_frames(const struct costs *costs, size_t first, double ticks)
{
    const double *ns = costs->ns, share = 1 / (1 + LEAST_FENCE);
    size_t i = first;
    for (; i >= NEIGHBOURS / 2 && i + NEIGHBOURS / 2 < costs->count; i++) {
        double before = ns[i - 1] < ns[i - 2] ? ns[i - 1] : ns[i - 2];
        double after = ns[i + 1] < ns[i + 2] ? ns[i + 1] : ns[i + 2];
        if ((before < after ? before : after) < (ns[i] - ticks) * share)
            break;
    }
    return i;
}

/* The tick of a coarse clock is no spike. A "tick" longer than any real clock's comes from round
 * numbers, and excuses nothing. */
static double tick_allowance(const struct costs *costs)
{
    const double longest_tick_ns = 1e5;
    return 2 * fmin(costs->step_ns, longest_tick_ns) * sqrt(costs->calls);
}

struct spikes spikes_remove_if_any(const struct costs *costs, double *body)
{
    struct spikes spikes = {0};
    if (costs->count < NEIGHBOURS)
        return spikes;

    double fence = NAN, ticks = tick_allowance(costs);
    size_t episodes = 0;
    for (size_t i = 0; i < costs->count; i = skip_even_frames(costs, i + 1, ticks)) {
        if (!stands_out(costs, i, (costs->ns[i] - ticks) / (1 + LEAST_FENCE)))
            continue;
        fence = isnan(fence) ? find_fence(costs) : fence;
        if (!stands_out(costs, i, (costs->ns[i] - ticks) / fence))
            continue;
        if (spikes.events.count == 0)
            memcpy(body, costs->ns, costs->count * sizeof *body);
        body[i] = median_near(costs, i);
        episodes += episodes == 0 || (double)i > spikes.events.last + 1;
        spikes.hitches += costs->ns[i] >= SPIKES_HITCH * body[i];
        recurrence_add(&spikes.events, i, costs->ns[i] - body[i]);
    }
    double span = (spikes.events.last - spikes.events.first) / (double)costs->count;
    spikes.recurring = episodes >= LEAST_EPISODES && span >= LEAST_SPAN;
    spikes.periodic = recurrence_is_periodic(&spikes.events, costs->count);
    return spikes;
}

struct spikes spikes_remove(const struct costs *costs, double *body)
{
    struct spikes spikes = spikes_remove_if_any(costs, body);
    if (spikes.events.count == 0)
        memcpy(body, costs->ns, costs->count * sizeof *body);
    return spikes;
}
