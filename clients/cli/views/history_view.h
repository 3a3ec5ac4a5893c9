/* history_view: a benchmark's history, and the list of histories, for a terminal. */
#ifndef GEAR_HISTORY_VIEW_H
#define GEAR_HISTORY_VIEW_H
#include "clients/cli/terminal/printer.h"

/* With `commits`, it also lists the trend's cost at each. */
void history_view_print(struct printer *printer, const json_t *history, bool commits);
void history_view_list(struct printer *printer, const json_t *histories);

#endif
