/* swapped: which rows of an interleaved run ran the modified shader, where the run says so. */
#ifndef GEAR_SWAPPED_H
#define GEAR_SWAPPED_H
#include "daemon/analysis/verdict/result.h"

/* Sets each measured row's `tie`. They stay TIE_UNKNOWN unless some row is TIE_SWAPPED. */
void swapped_find(struct comparison *comparison);

#endif
