/* progress: how far `samegear ab` has come. A terminal gets one line that is redrawn, and a log a
 * line for each look. Nothing is drawn while a command runs, as a terminal uses the GPU too. */
#ifndef GEAR_PROGRESS_H
#define GEAR_PROGRESS_H
#include "clients/cli/ab/schedule.h"
#include "clients/cli/terminal/printer.h"

struct progress {
    struct printer *notes;
    const struct schedule *schedule;
    const struct standing *standing;
};

/* `activity` is about to begin. `comparison` is the last look's, or NULL. */
void progress_turn(const struct progress *progress, const char *activity, const json_t *comparison);

void progress_look(const struct progress *progress, const json_t *comparison);

/* Leaves the line empty. */
void progress_stop(const struct progress *progress);

/* Says why there are no more rounds, and what would give more. */
void progress_end(const struct progress *progress, enum ending ending);

#endif
