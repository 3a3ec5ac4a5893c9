/* plateaus: cuts a curve where its level changes for good. */
#ifndef GEAR_PROFILE_PLATEAUS_H
#define GEAR_PROFILE_PLATEAUS_H
#include "daemon/analysis/profile/curve.h"

/* The least change of speed that counts, as a logarithm. Clocks move in steps of about 1%, and
 * this is just past the default threshold of a comparison. */
#define LEAST_SPEED_CHANGE 0.03

struct plateau {
    struct window window;
    double level;  /* the median */
    double spread; /* a robust standard deviation */
};

struct plateaus {
    struct plateau items[CURVE_MAX_POINTS];
    size_t count;
};

/* Neighbouring plateaus differ by LEAST_SPEED_CHANGE, and by more than noise could explain. None
 * is shorter than `shortest`, unless it is the only one. The curve holds no NAN. */
void plateaus_find(const struct curve *curve, int64_t shortest, struct plateaus *out);

/* How long a governor's passing correction may last, and how long a state must. */
int64_t plateaus_correction(const struct timeline *timeline);
int64_t plateaus_shortest(const struct timeline *timeline);

#endif
