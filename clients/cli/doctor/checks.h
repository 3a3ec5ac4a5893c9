/* checks: each of doctor's tests. None changes the user's database. */
#ifndef GEAR_CHECKS_H
#define GEAR_CHECKS_H
#include "clients/cli/command.h"
#include "clients/cli/doctor/checkup.h"
#include "clients/cli/launch/injection.h"

void check_daemon(struct checkup *checkup, struct invocation *call); /* over HTTP and ZeroMQ */
void check_importer(struct checkup *checkup);
void check_browser(struct checkup *checkup);
void check_samplers(struct checkup *checkup);

/* Each records a small program through the hook, into a private daemon. */
void check_metal(struct checkup *checkup, const struct hook *hook, struct printer *notes);
void check_vulkan(struct checkup *checkup, const struct hook *hook, struct printer *notes);

#endif
