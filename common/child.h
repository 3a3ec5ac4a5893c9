/* child: runs another program, with no shell. Any thread may start one; one thread owns it. */
#ifndef GEAR_CHILD_H
#define GEAR_CHILD_H
#include <stddef.h>
#include <sys/types.h>

#include "common/error.h"

enum {
    CHILD_INHERIT = -1,
    CHILD_PIPE = -2,
};

struct child_options {
    const char *const
        *argv; /* ends with NULL; argv[0] is looked up on PATH unless it has a slash */
    const char *const *environment; /* ends with NULL; NULL passes on ours */
    int streams[3]; /* stdin, stdout, stderr: a descriptor of ours, CHILD_INHERIT or CHILD_PIPE */
};

struct child {
    pid_t pid;
    int pipes[3]; /* our end of each CHILD_PIPE, else -1 */
};

/* The child starts with default signal handling, and with no other descriptor of ours. */
bool child_start(const struct child_options *options, struct child *out, struct error *err);

/* Sends `signal_number` unless it is 0, closes the pipes and waits. Returns a waitpid status. */
int child_finish(struct child *child, int signal_number);

/* The path of `name` in the folder of the running program, so that a build or an installation
 * uses its own parts. Fails if it is not there. */
bool child_find_sibling(const char *name, char *path, size_t capacity, struct error *err);

#endif
