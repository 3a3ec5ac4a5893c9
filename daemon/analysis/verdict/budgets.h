/* budgets: holds the candidate's mean cost per frame against a fixed limit. A limit is a time that
 * users wait, so it is the cost as run that counts, whatever state the GPU was in. */
#ifndef GEAR_BUDGETS_H
#define GEAR_BUDGETS_H
#include "daemon/analysis/verdict/result.h"

/* Fills the budget of each row that has a limit. */
void budgets_judge(struct comparison *comparison);

#endif
