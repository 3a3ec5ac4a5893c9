/* capture: runs a tool to its end, and keeps what it prints. Main thread only. */
#ifndef GEAR_CAPTURE_H
#define GEAR_CAPTURE_H
#include "common/buffer.h"

/* `argv` and `environment` are as for child_start. It appends stdout to *out. If the tool fails,
 * the error is `name` and the first line of its stderr. */
bool capture_run(const char *name, const char *const *argv, const char *const *environment,
                 struct buffer *out, struct error *err);

#endif
