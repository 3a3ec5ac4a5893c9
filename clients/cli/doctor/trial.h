/* trial: records one of our own small programs through a hook, into a private daemon. */
#ifndef GEAR_TRIAL_H
#define GEAR_TRIAL_H
#include "clients/cli/doctor/checkup.h"
#include "clients/cli/launch/record_program.h"
#include "clients/cli/scratch.h"

/* Fill in the first group and leave the rest zero. */
struct trial {
    const struct hook *hook;
    struct printer *notes;
    bool no_probes;

    struct scratch_daemon daemon;
    char program[64];
    struct program_result result;
    char output[8192]; /* the end of what the program printed */
    json_t *run;       /* what the hook delivered */
};

/* Sets up the daemon on the first call, and replaces the last program's results. argv[0] names a
 * file beside our own program, and is changed meanwhile. It fails if no run came, though the
 * program may have run. */
bool trial_record(struct trial *trial, const char **argv, struct error *err);
void trial_close(struct trial *trial);

/* The JSON that the program printed, found by its first characters, or NULL. The caller owns it. */
json_t *trial_account(const struct trial *trial, const char *opening);

/* Adds a failed check, which says how the program ended and what it printed. */
void trial_report_ending(const struct trial *trial, struct checkup *checkup, const char *name);
bool trial_ended_well(const struct trial *trial);

#endif
