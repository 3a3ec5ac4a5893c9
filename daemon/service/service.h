/* service: joins the store, the analysis and the reports. The other headers in this folder are what
 * it can do. All of that may be called from any thread, and gives JSON as a new reference. */
#ifndef GEAR_SERVICE_H
#define GEAR_SERVICE_H
#include <jansson.h>

#include "daemon/service/recall.h"
#include "daemon/service/shelf.h"
#include "daemon/service/summarizer.h"
#include "daemon/service/turnstile.h"
#include "daemon/store/store.h"

struct service {
    struct store *store;
    struct summarizer *summarizer;
    struct shelf *shelf;
    struct recall comparisons, charts;
    struct turnstile analyses; /* enter it before loading samples, since they can be large */
};

bool service_open(const char *db_path, struct service **out, struct error *err);
void service_close(struct service *service); /* accepts NULL */

/* Gives the row of the run with this id, as load_find_run reads it. */
bool service_find_run(struct service *service, const char *id, int64_t *run, struct error *err);

/* Ends a read in which `value` was built, and gives it to *out. It is freed instead if `ok` is
 * false or the read failed. A NULL value means that memory ran out. */
bool service_finish_read(struct service *service, struct db *db, bool ok, json_t *value,
                         json_t **out, struct error *err);

#endif
