#include "daemon/analysis/verdict/recurrence.h"

#include <math.h>

#define PERIODIC_SCATTER 0.15 /* gaps drawn at random scatter by about their own length */

void recurrence_add(struct recurrence *events, size_t place, double size)
{
    if (events->count == 0)
        events->first = (double)place;
    else
        events->gap_squares += square((double)place - events->last);
    events->last = (double)place;
    events->count++;
    events->total += size;
    events->squares += square(size);
}

/* The variance of `count` values over their squared mean. */
static double relative_variance(double count, double total, double squares)
{
    return total > 0 ? fmax(0, count * squares / square(total) - 1) : 0;
}

static double inner_scatter(const struct recurrence *events)
{
    return relative_variance(events->count - 1, events->last - events->first, events->gap_squares);
}

/* The frames before the first event and after the last, taken as one more gap. */
static double outer_gap(const struct recurrence *events, size_t places)
{
    return (double)places - (events->last - events->first);
}

bool recurrence_is_periodic(const struct recurrence *events, size_t places)
{
    double period = (events->last - events->first) / (events->count - 1);
    return events->count >= 4 && inner_scatter(events) < square(PERIODIC_SCATTER) &&
           outer_gap(events, places) <= 3 * period;
}

/* Renewal theory: a count's variance is the count times the gaps' relative variance, plus a sixth
 * for where the run happened to begin and end. */
struct spread recurrence_error(const struct recurrence *events, size_t places)
{
    double n = events->count, gaps = inner_scatter(events);
    if (n == 0)
        return (struct spread){0};
    if (!recurrence_is_periodic(events, places)) {
        double squares = events->gap_squares + square(outer_gap(events, places));
        double at_random = 1 - n / (double)places;
        gaps = fmax(relative_variance(n, (double)places, squares), at_random);
    }
    double sizes = relative_variance(n, events->total, events->squares);
    return (struct spread){(gaps + sizes) / n + 1 / (6 * n * n), n - 1};
}
