/* log: one line on stderr for a fault that no caller can be told about. Any thread. */
#ifndef GEAR_LOG_H
#define GEAR_LOG_H
#include "common/error.h"

/* Control characters are replaced, since messages quote what clients sent. */
void log_error(const char *doing, const struct error *err);

#endif
