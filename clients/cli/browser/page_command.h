/* page_command: `record --page`, from its flags to a stored run. */
#ifndef GEAR_PAGE_COMMAND_H
#define GEAR_PAGE_COMMAND_H
#include "clients/cli/run_settings.h"

/* `length_ns` is 0 for as long as the user likes. It prints the run's id. */
bool page_command_run(struct invocation *call, const struct run_settings *settings,
                      int64_t length_ns, struct error *err);

#endif
