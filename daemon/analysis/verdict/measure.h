/* measure: fills in a row's figures from the samples: each side's cost and tail, and the estimate
 * of the change. Judging them is a later step, since it looks at all the rows together. */
#ifndef GEAR_MEASURE_H
#define GEAR_MEASURE_H
#include "daemon/analysis/verdict/plan.h"

/* Also sets the comparison's `total` and `has_total`. Large rows are shared among the cores. */
bool measure_rows(struct plan *plan);

#endif
