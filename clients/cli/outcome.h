/* outcome: what every command that judges shares: its --threshold, and its exit status. */
#ifndef GEAR_OUTCOME_H
#define GEAR_OUTCOME_H
#include <jansson.h>

#include "clients/cli/command.h"
#include "common/buffer.h"

/* Adds --threshold to the path of a request, if it was given. */
bool outcome_add_threshold(struct invocation *call, struct buffer *path, struct error *err);

/* By the gate of a comparison or a check. */
enum exit_status outcome_status(const json_t *comparison, bool strict);

#endif
