/* log: one line on stderr. Where that is systemd's journal, a line opens with its priority in place
 * of the program's name. Control characters are replaced, since messages quote what clients sent.
 * Any thread. */
#ifndef GEAR_LOG_H
#define GEAR_LOG_H
#include "common/error.h"

/* For a fault that no caller can be told about. */
void log_error(const char *doing, const struct error *err);

/* For something that the daemon did unasked, and its keeper should be able to find out. */
void log_notice(const char *format, ...) PRINTF_LIKE(1);

#endif
