/* ramp: fits a curve with one move from a level to another. */
#ifndef GEAR_PROFILE_RAMP_H
#define GEAR_PROFILE_RAMP_H
#include "daemon/analysis/profile/curve.h"

/* Level up to point `from`, then straight to another level, which holds from point `to`. */
struct ramp {
    size_t from, to;
    double change;
    double weight; /* the sum of the phase's squared deviations */
};

/* The best by least squares of those at most `widest` points wide. The curve needs three points. */
struct ramp ramp_fit(const struct curve *curve, size_t widest);

double ramp_phase(const struct ramp *ramp, size_t point); /* from 0 to 1 */
double ramp_explains(const struct ramp *ramp);            /* a sum of squares */

/* Whether the change is beyond what the curve's wandering could give. `noise` is of one point. */
bool ramp_is_real(const struct ramp *ramp, const struct curve *curve, double noise);

#endif
