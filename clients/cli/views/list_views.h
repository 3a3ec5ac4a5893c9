/* list_views: the replies of GET /runs and GET /devices, as tables. */
#ifndef GEAR_LIST_VIEWS_H
#define GEAR_LIST_VIEWS_H
#include "clients/cli/terminal/printer.h"

#define LIST_VIEW_EMPTY "There are no runs yet. Store one with `samegear import FILE`."

void list_view_runs(struct printer *printer, const json_t *runs);
void list_view_devices(struct printer *printer, const json_t *devices);

#endif
