/* clean_name: makes a name the same in every run of a program, and safe to store. Each function
 * appends to `out`. */
#ifndef GEAR_CLEAN_NAME_H
#define GEAR_CLEAN_NAME_H
#include <stdint.h>

#include "clients/importer/core/view.h"

/* Drops Dawn's label prefix, addresses, "pid 123", the number of a step or a frame, and the secret
 * parts of URLs. The result is never empty. One longer than MODEL_MAX_NAME_BYTES is cut,
 * and ends with a hash of the whole. */
void clean_name(struct view name, struct buffer *out);

/* Drops one known id, as from "thread 4242 (python)" or "Game (4242)". Ids under 100 stay, since
 * those number workers and streams. */
void clean_name_without_id(struct view name, int64_t id, struct buffer *out);

/* Drops the user, password, query and fragment of each URL in the text, and all of a data URL.
 * A user's home folder becomes "~". */
void clean_urls(struct view text, struct buffer *out);

#endif
