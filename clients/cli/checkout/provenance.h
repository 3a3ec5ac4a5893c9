/* provenance: where a new run's build came from, as git and the CI system tell it. */
#ifndef GEAR_PROVENANCE_H
#define GEAR_PROVENANCE_H
#include "clients/cli/run_settings.h"

#define PROVENANCE_OFF_VARIABLE "SAMEGEAR_NO_GIT"

/* False under --no-git or SAMEGEAR_NO_GIT. */
bool provenance_is_wanted(const struct arguments *arguments);

/* Adds defaults (see IMPORT_DEFAULT_PREFIX) for the branch, the commit, its parent and time, and
 * the dirty flag. Call it once the user's own settings are in. Having no repository is no failure.
 */
bool provenance_add(struct run_settings *settings, struct error *err);

#endif
