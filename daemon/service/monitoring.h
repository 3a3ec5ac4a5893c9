/* monitoring: what Prometheus is told of the store. It never reads a sample. */
#ifndef GEAR_MONITORING_H
#define GEAR_MONITORING_H
#include "daemon/service/service.h"

/* Appends the store's health and the newest results. Either filter may be NULL. */
bool monitoring_print(struct service *service, const char *project, const char *branch,
                      struct buffer *out, struct error *err);

#endif
