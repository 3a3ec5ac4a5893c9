/* recurrence: how well a run shows the rate of something that happens in only some frames, be it
 * a spike or a pass that skips frames. */
#ifndef GEAR_RECURRENCE_H
#define GEAR_RECURRENCE_H
#include <stddef.h>
#include <stdint.h>

#include "daemon/analysis/verdict/estimate.h"

/* Zero is empty. */
struct recurrence {
    double count, total, squares; /* of the events' sizes */
    double first, last, gap_squares;
};

/* Events come in the order of their places. */
void recurrence_add(struct recurrence *events, size_t place, double size);

/* `places` is how many there were in all. */
bool recurrence_is_periodic(const struct recurrence *events, size_t places);

/* The error of the events' total size, as a share of it. */
struct spread recurrence_error(const struct recurrence *events, size_t places);

#endif
