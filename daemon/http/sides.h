/* sides: reads which runs a request wants compared, and finds them. */
#ifndef GEAR_HTTP_SIDES_H
#define GEAR_HTTP_SIDES_H
#include "daemon/http/exchange.h"
#include "daemon/service/loans.h"

/* The parameters that narrow a selector. */
#define SCOPE_PARAMETERS "project, benchmark, device, gpu, machine"

/* Reads baseline and candidate, or else run, which leaves the candidate empty. *selected is as
 * sides_resolve gives it, and `selected` may be NULL. A page can name runs only by id. */
bool request_sides(const struct request *request, struct id_list *baseline,
                   struct id_list *candidate, json_t **selected, struct error *err);

/* An item_visitor whose context is an id_list. */
bool sides_add_id(void *context, const char *id, struct error *err);

#endif
