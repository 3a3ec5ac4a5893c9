/* run: what the hooks may ask of a run, beyond samegear.h. */
#ifndef GEAR_RUN_H
#define GEAR_RUN_H
#include "clients/lib/samegear.h"

int run_close_timeout_ms(const struct gear_run *run); /* as its options or the environment set it */

#endif
