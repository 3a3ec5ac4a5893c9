/* checks: each of doctor's tests. None changes the user's database. */
#ifndef GEAR_CHECKS_H
#define GEAR_CHECKS_H
#include "clients/cli/command.h"
#include "clients/cli/doctor/checkup.h"

void check_daemon(struct checkup *checkup, struct invocation *call); /* over HTTP and ZeroMQ */
void check_importer(struct checkup *checkup);
void check_browser(struct checkup *checkup);
void check_samplers(struct checkup *checkup);

/* Records the self-test through the hook, into a private daemon. `wanted` is as for
 * injection_find_hook. */
void check_metal(struct checkup *checkup, const char *wanted, struct printer *notes);

#endif
