/* rows: lines up the series of all the runs, one row for each kind, track and path. */
#ifndef GEAR_ROWS_H
#define GEAR_ROWS_H
#include "daemon/analysis/verdict/result.h"

/* Fills in the comparison's `rows` and `series_of`, in time linear in the number of series. */
bool rows_line_up(struct comparison *comparison, struct pool *scratch);

#endif
