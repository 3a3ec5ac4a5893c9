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

/* The child's descriptors. It has the last two only with `side_pipes`. */
enum {
    CHILD_STREAMS = 3,
    CHILD_SIDE_IN = 3,
    CHILD_SIDE_OUT = 4,
    CHILD_MAX_STREAMS = 5,
};

struct child_options {
    const char *const
        *argv; /* ends with NULL; argv[0] is looked up on PATH unless it has a slash */
    const char *const *environment; /* ends with NULL; NULL passes on ours */
    int streams[3];  /* stdin, stdout, stderr: a descriptor of ours, CHILD_INHERIT or CHILD_PIPE */
    bool side_pipes; /* it also reads a pipe on descriptor 3, and writes one on 4 */
    bool own_group;  /* it leads a process group, which the terminal's Ctrl-C does not reach */
    bool stands_in;  /* it keeps our open descriptors and ignored signals, as after an exec */
};

struct child {
    pid_t pid;
    int pipes[CHILD_MAX_STREAMS]; /* our end of each pipe, else -1 */
};

/* Unless it stands in, the child starts with default signal handling, and with no other descriptor
 * of ours. SIGPIPE and SIGXFSZ, which our programs ignore for themselves, are always reset. */
bool child_start(const struct child_options *options, struct child *out, struct error *err);

/* Sends `signal_number` unless it is 0, closes the pipes and waits. Returns a waitpid status. */
int child_finish(struct child *child, int signal_number);

/* The path of `name` in the folder of the running program or, if that is PREFIX/bin, also in
 * PREFIX/libexec/samegear or PREFIX/lib. So a build or an installation uses its own parts, wherever
 * it is moved. Fails if it is not there. */
bool child_find_sibling(const char *name, char *path, size_t capacity, struct error *err);

#endif
