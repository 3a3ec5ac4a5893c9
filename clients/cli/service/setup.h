/* setup: puts the service in place, or takes it away. Neither touches the database. */
#ifndef GEAR_SETUP_H
#define GEAR_SETUP_H
#include "clients/cli/service/manager.h"

bool setup_is_installed(const struct service_files *files);

/* If the service does not start, what was there before is put back. */
bool setup_install(const struct manager *manager, const struct service_files *files,
                   const struct plan *plan, struct error *err);

bool setup_uninstall(const struct manager *manager, const struct service_files *files,
                     struct error *err);

#endif
