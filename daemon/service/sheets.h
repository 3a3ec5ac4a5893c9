/* sheets: fetches what a report shows beyond the comparison itself. */
#ifndef GEAR_SERVICE_SHEETS_H
#define GEAR_SERVICE_SHEETS_H
#include "daemon/report/sheet/sheet.h"
#include "daemon/service/service.h"

/* Gives the total and the most pressing rows their distributions. A fault is logged and leaves the
 * rest without, since a picture is not worth losing the verdict for. */
void sheets_add_distributions(struct service *service, struct sheet *sheet);

#endif
