/* run_view: the reply of GET /runs/ID, as text. */
#ifndef GEAR_RUN_VIEW_H
#define GEAR_RUN_VIEW_H
#include "clients/cli/terminal/printer.h"

/* Shows the `limit` heaviest series. SIZE_MAX also shows every stretch of state. */
void run_view_print(struct printer *printer, const json_t *run, size_t limit);

#endif
