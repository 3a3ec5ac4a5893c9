/* overview: the chart of a whole large run, stored with its summary, so that its page opens without
 * unpacking any sample. It has the total, the frames and the costliest other series. */
#ifndef GEAR_OVERVIEW_H
#define GEAR_OVERVIEW_H
#include <jansson.h>

#include "daemon/analysis/summary.h"

enum {
    OVERVIEW_POINTS = 1000,
    OVERVIEW_LEAST_SAMPLES = 2000000, /* it then takes about a twentieth of a byte for each */
    OVERVIEW_LEAST_SERIES = 5000,     /* these are slow to load, however short they are */
};

/* Appends it as JSON, unless the run is small or still recording. False when out of memory. */
bool overview_print(const struct run *run, const struct summary *summary, struct buffer *out);

/* The chart of the series with these rows, where 0 is the total, as a new reference. NULL if the
 * overview lacks one of them. */
json_t *overview_read(const struct buffer *text, const int64_t *series, size_t count);

#endif
