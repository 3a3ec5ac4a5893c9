/* contest: runs two commands in rounds, for as long as the schedule says. Main thread only. */
#ifndef GEAR_CONTEST_H
#define GEAR_CONTEST_H
#include "clients/cli/ab/schedule.h"
#include "clients/cli/ab/turn.h"

/* Fill in the first group and leave the rest zero. */
struct contest {
    struct turn_setup setup;
    struct contestant contestants[SCHEDULE_SIDES];
    struct schedule schedule;
    size_t warmup_rounds;
    const char *title;             /* the user's; may be NULL */
    const struct buffer *question; /* /compare, with every parameter but the runs */

    uint64_t runs[SCHEDULE_MAX_ROUNDS][SCHEDULE_SIDES];
    struct standing standing;
    enum ending ending;
    int signal_number; /* that ended it; it no longer counts as an interrupt */
};

/* True if there is at least one round to judge. Only the runs of whole rounds stay stored. */
bool contest_run(struct contest *contest, struct error *err);

/* Adds the runs of all whole rounds to a path of /compare. */
void contest_add_runs(const struct contest *contest, struct buffer *path);

/* How it went, for the reply's `ab` member. The caller owns it. */
json_t *contest_json(const struct contest *contest);

#endif
