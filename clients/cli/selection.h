/* selection: selectors, such as a branch or "latest", which the daemon turns into runs. */
#ifndef GEAR_SELECTION_H
#define GEAR_SELECTION_H
#include "clients/cli/api.h"
#include "clients/cli/arguments.h"

/* Whether it starts with "run:", "branch:", "commit:" or "variant:". */
bool selection_is_spelt_out(const char *text);

/* The flags that say where a selector looks, and their parameters in a request. */
bool selection_takes_flag(const char *key);
void selection_add_scope(const struct arguments *arguments, struct buffer *path);

/* Finds the runs that can be compared with `like`, the head of a run on any daemon. The caller owns
 * *out, which is {"runs": [ID...], "text"}. */
bool selection_find(struct api *api, const char *selector, const json_t *like, json_t **out,
                    struct error *err);

#endif
