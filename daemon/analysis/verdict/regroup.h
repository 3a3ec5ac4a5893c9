/* regroup: notices work that one side timed bare, and the other inside a timed parent. The parent
 * brings its gaps into the total, where they would pass for a change of cost. */
#ifndef GEAR_REGROUP_H
#define GEAR_REGROUP_H
#include "daemon/analysis/verdict/result.h"

/* Call once the rows are measured. False when out of memory. */
bool regroup_find(const struct comparison *comparison, bool *found);

#endif
