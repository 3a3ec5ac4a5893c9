/* change: picks the method for one series, and allows for the errors that no run can show. */
#ifndef GEAR_CHANGE_H
#define GEAR_CHANGE_H
#include "daemon/analysis/verdict/plan.h"

/* Two processes that run the same code still differ by a constant, from where their buffers and
 * shaders land in memory. These bound it 19 times out of 20; the time is for each call. */
#define RUN_OFFSET 0.0015
#define RUN_OFFSET_NS 250.0

/* Fills in the row's evidence, estimate and states. Every sketch must have a cost above zero. */
bool change_estimate(struct plan *plan, struct sketches sides[SIDES], struct row *row);

/* The evidence for a series that no gauge describes. */
enum evidence change_evidence_without_gauge(const struct comparison *comparison, enum kind kind);

/* The error in the logarithm of one side's mean cost as run. `sketches` must not be empty. */
struct spread change_error_of_mean(const struct sketches *sketches, const struct row_side *side);

#endif
