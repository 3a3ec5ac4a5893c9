/* turn: runs one of the two commands once, and makes a run of what it reports. Main thread only. */
#ifndef GEAR_TURN_H
#define GEAR_TURN_H
#include "clients/cli/launch/record_program.h"

/* What all turns share. Everything is borrowed. */
struct turn_setup {
    const struct destination *destination; /* a daemon */
    const struct run_settings *settings;   /* the user's: fields, and how to read files */
    const char *tag;                       /* of the experiment */
    struct printer *notes;
    struct sampling_choice sampling;
    struct descriptors inherited;
    const struct hook *hook;
    int64_t run_ns; /* after which a command is stopped and its run kept; 0 is never */
    bool no_probes, no_git, shows_output;
};

struct contestant {
    const char *command; /* for sh */
    const char *variant;
    bool lacks_clock; /* its files were found not to say when they began */
};

struct turn {
    const struct turn_setup *setup;
    struct contestant *contestant;
    const char *title; /* of its run; no other turn has the same */
    int64_t most_ns;   /* after which the command is stopped and its run dropped */
};

struct turn_result {
    uint64_t run;     /* the caller's to discard, after a failure too; 0 if there is none */
    bool out_of_time; /* why it failed, if so */
};

/* A signal that was passed on to the command fails the turn, and then counts as our interrupt. */
bool turn_take(const struct turn *turn, struct turn_result *out, struct error *err);

#endif
