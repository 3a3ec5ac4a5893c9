/* saved_run: one run in a .gear file, which may hold others too. */
#ifndef GEAR_SAVED_RUN_H
#define GEAR_SAVED_RUN_H
#include <stdint.h>

#include "clients/cli/run_settings.h"

bool saved_run_has_samples(const char *path, uint64_t run, bool *out, struct error *err);

/* Adds the fields that its writers set, in their order. */
bool saved_run_fields(const char *path, uint64_t run, struct run_settings *out, struct error *err);

/* Cuts the run off, if only its batches follow its first. A file that held no more is removed. */
bool saved_run_cut(const char *path, uint64_t run, struct error *err);

#endif
