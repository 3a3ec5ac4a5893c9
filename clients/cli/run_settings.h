/* run_settings: what flags and the environment say about a run, under the keys that the importer
 * and the API take. */
#ifndef GEAR_RUN_SETTINGS_H
#define GEAR_RUN_SETTINGS_H
#include "clients/cli/arguments.h"
#include "clients/importer/importer.h"

/* Zero is empty. A later setting of a key wins. Keys and values are copies. */
struct run_settings {
    struct import_setting *items;
    size_t count;
};

bool run_settings_add(struct run_settings *settings, const char *key, const char *value,
                      struct error *err);

const char *run_settings_value(const struct run_settings *settings, const char *key); /* or NULL */

/* Adds the given flags of these groups (enum flag_group). */
bool run_settings_add_flags(struct run_settings *settings, const struct arguments *arguments,
                            unsigned groups, struct error *err);

/* Adds all that describes a new run: SAMEGEAR_PROJECT and the like, samegear.json, then the flags,
 * then for a command with FLAGS_GIT its provenance. */
bool run_settings_gather(struct run_settings *settings, const struct arguments *arguments,
                         struct error *err);

void run_settings_free(struct run_settings *settings);

#endif
