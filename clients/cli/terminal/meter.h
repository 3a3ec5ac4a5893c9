/* meter: a progress bar for reading a file. It shows only on a terminal, and only once the wait
 * is long enough to notice. */
#ifndef GEAR_METER_H
#define GEAR_METER_H
#include <stdint.h>

#include "clients/cli/terminal/printer.h"

struct meter {
    struct printer *printer;
    const char *name;
    int64_t total_bytes; /* 0 if unknown, as for a pipe */
    int64_t due_ns;
    bool shown;
};

struct meter meter_start(struct printer *printer, const char *name, int64_t total_bytes);
void meter_update(struct meter *meter, int64_t done_bytes);
void meter_stop(struct meter *meter); /* leaves the line empty */

/* The parts, for other kinds of progress. The second replaces a terminal's current line. */
void meter_bar(double share, int columns, struct buffer *line);
void meter_draw(struct printer *printer, const char *text);

#endif
