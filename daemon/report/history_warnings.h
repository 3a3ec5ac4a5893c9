/* history_warnings: what could mislead the reader of a history. Each result is a new reference, or
 * NULL when out of memory. */
#ifndef GEAR_HISTORY_WARNINGS_H
#define GEAR_HISTORY_WARNINGS_H
#include "daemon/report/history_json.h"

json_t *history_warnings(const struct history_report *report); /* a list of sentences */

/* The names of the fields of the platform, such as "driver", that changed along with a step. */
json_t *history_also_changed(const struct chronicle *chronicle, const struct strand *strand,
                             const struct step *step);

#endif
