/* gate_view: the gate of a comparison, as text. */
#ifndef GEAR_GATE_VIEW_H
#define GEAR_GATE_VIEW_H
#include "clients/cli/terminal/printer.h"

/* What the gate has against the build, beyond the verdict. Often nothing. */
void gate_view_print_reasons(struct printer *printer, const json_t *comparison);

/* A table of the first `limit` budgets, if there are any. */
void gate_view_print_budgets(struct printer *printer, const json_t *comparison, size_t limit);

#endif
