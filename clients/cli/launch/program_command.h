/* program_command: `record -- PROGRAM`, from its flags to a stored run. */
#ifndef GEAR_PROGRAM_COMMAND_H
#define GEAR_PROGRAM_COMMAND_H
#include "clients/cli/run_settings.h"

/* `length_ns` is 0 for as long as the program runs. It prints the run's id, and arranges for us to
 * end as the program did. */
bool program_command_run(struct invocation *call, const struct run_settings *settings,
                         int64_t length_ns, struct error *err);

#endif
