/* measure: fills in a row's figures from the samples: each side's cost and tail, and the estimate
 * of the change. Judging them is a later step, since it looks at all the rows together. */
#ifndef GEAR_MEASURE_H
#define GEAR_MEASURE_H
#include "daemon/analysis/verdict/plan.h"

bool measure_row(struct plan *plan, size_t row);

/* After the rows. Sets the comparison's `total` and `has_total`. */
bool measure_total(struct plan *plan);

#endif
