/* curve: a series or a state field over the run, boiled down to a few hundred points, so that all
 * later work costs the same however long the run is. */
#ifndef GEAR_PROFILE_CURVE_H
#define GEAR_PROFILE_CURVE_H
#include "daemon/analysis/profile/timeline.h"

enum {
    CURVE_MAX_POINTS = 256,
};

/* A half-open part of an axis. */
struct window {
    int64_t from, to;
};

/* Point i holds from places[i] until places[i + 1]. */
struct curve {
    size_t count;
    int64_t places[CURVE_MAX_POINTS + 1];
    double values[CURVE_MAX_POINTS];
    double least_noise; /* what coarse timestamps alone add to a point */
};

/* The logarithm of a series' typical cost in a frame, or of one sample's for a probe. Of an
 * interleaved series it takes the baseline arm. */
bool curve_of_series(const struct run *run, const struct timeline *timeline, size_t series,
                     struct curve *out, struct error *err);

/* A field's values as they were read, with NAN where it is unknown. Empty if it always is. */
void curve_of_readings(const struct run *run, enum state_field field, struct window window,
                       struct curve *out);

/* These need a curve with points, and none of them NAN. */
int64_t curve_middle(const struct curve *curve, size_t point);
double curve_at(const struct curve *curve, int64_t place); /* of the nearest point */
double curve_noise(const struct curve *curve); /* the deviation of a point from its neighbours */

/* Copies the known values in the window, or else the nearest, and returns how many. */
size_t curve_values(const struct curve *curve, struct window window, double out[CURVE_MAX_POINTS]);

/* NAN if the curve is empty, or unknown for most of the window. */
double curve_quantile(const struct curve *curve, struct window window, double fraction);

#endif
