/* wall_time: dates and times of day as logs print them. */
#ifndef GEAR_WALL_TIME_H
#define GEAR_WALL_TIME_H
#include "clients/importer/format.h"

struct wall_time {
    int64_t unix_ns;
    bool zoned; /* if not, it was read in this machine's zone */
};

/* Reads the time that `text` opens with: "2026-1-2 3:04:05.678", with a zone such as "+0100"
 * straight after it or none. Returns how many bytes that took, or 0. */
size_t wall_time_read(struct view text, struct wall_time *out);

/* Makes it the run's start, and warns if its zone was a guess that the user has not overridden. */
void wall_time_start_run(struct import *import, struct wall_time start);

#endif
