/* process: runs the user's program as if it had been started in our place. It shares our streams,
 * terminal and process group, so input and job control work, and it gets each signal that is sent
 * to us exactly once. Main thread only, and one at a time. */
#ifndef GEAR_PROCESS_H
#define GEAR_PROCESS_H
#include <stdint.h>

#include "common/error.h"

enum {
    PROCESS_GRACE_S = 5,        /* from SIGTERM to SIGKILL, once its time is up */
    PROCESS_DESCRIPTORS = 1024, /* far more than we ever have open ourselves */
};

/* Zero is the three streams alone. */
struct descriptors {
    bool open[PROCESS_DESCRIPTORS];
};

/* Before we open any of our own, these are the ones that the user meant for the program. */
struct descriptors descriptors_now(void);

struct process_options {
    const char *const *argv, *const *environment;
    const struct descriptors *inherited;
    int64_t length_ns; /* after which it is told to end; 0 is no limit */
    int output_fd;     /* takes its stdout and stderr; 0 leaves it ours */

    /* It gets no input, and a process group of its own. Signals then reach all that it started,
     * and once it was stopped none of that stays behind. */
    bool apart;
};

struct process_end {
    int exit_status;   /* if no signal killed it */
    int signal_number; /* that killed it, or 0 */
    bool timed_out;    /* we ended it, after length_ns */
    int user_signal;   /* the last with which the user asked it to stop, or 0 */
    bool stopped; /* it went because it was asked to, by us or by the user, and did not crash */
};

struct process;

/* Holds signals back for the program. Call it before any thread is started, or that thread would
 * take them. NULL when out of memory. */
struct process *process_new(void);

bool process_start(struct process *process, const struct process_options *options,
                   struct error *err);

/* True, with *out filled, once the program has ended. */
bool process_wait(struct process *process, int timeout_ms, struct process_end *out);

/* Waits for a program that still runs, and gives signals back to us. Accepts NULL. */
void process_free(struct process *process);

#endif
