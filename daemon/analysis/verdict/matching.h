/* matching: compares two runs of a series by matching frames of like state, wherever in the runs
 * they lie. Matching strictly leaves few frames and much noise; matching loosely leaves a gap in
 * state to be bridged. Every strictness is tried, and the sharpest answer stands. */
#ifndef GEAR_MATCHING_H
#define GEAR_MATCHING_H
#include "daemon/analysis/verdict/overlap.h"

/* Sketches that are not gauged are compared as they ran. */
struct outcome matching_compare(const struct sketch *pair[SIDES], const struct responses *curves,
                                struct bands *bands);

#endif
