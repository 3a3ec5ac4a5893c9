/* comparison_view: the reply of GET /compare, as text. The first line is the verdict, unless
 * the gate has worse to say. */
#ifndef GEAR_COMPARISON_VIEW_H
#define GEAR_COMPARISON_VIEW_H
#include "clients/cli/terminal/printer.h"

/* Shows the `limit` series that matter most, regressions first. SIZE_MAX also shows the reasons
 * for series that did not change. */
void comparison_view_print(struct printer *printer, const json_t *comparison, size_t limit);

/* Only the verdict, the table, the warnings and the address of the page that has the rest. */
void comparison_view_print_brief(struct printer *printer, const json_t *comparison, size_t limit);

#endif
