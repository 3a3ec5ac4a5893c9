/* document: a run's summary as the text that is stored. A trace's series take megabytes, and
 * parsing them only to print them again would take a second, so they stay text. */
#ifndef GEAR_DOCUMENT_H
#define GEAR_DOCUMENT_H
#include <jansson.h>

#include "daemon/analysis/summary.h"
#include "daemon/report/top.h"

/* Appends the summary without its series, a newline, and the series. False when out of memory. */
bool document_print(const struct run *run, const struct summary *summary, struct buffer *out);

/* Gives the first part as a new reference, and appends the second to `members` as "series":[...].
 * NULL when out of memory, or if the text is damaged. */
json_t *document_read(const struct buffer *text, struct buffer *members);

/* Frees the `members` from document_read, and gives {"series", "series_omitted"} with only the
 * costliest series. NULL when out of memory, or if the text is damaged. */
json_t *document_top(struct buffer *members, const struct top *top);

#endif
