#include "clients/cli/launch/witness.h"

#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 2000,
};

static bool start_as(const char *program, struct witness *witness)
{
    const char *const argv[] = {program, NULL}, *const environment[] = {NULL};
    const struct child_options options = {.argv = argv,
                                          .environment = environment,
                                          .streams = {CHILD_PIPE, CHILD_PIPE, CHILD_INHERIT}};
    struct error ignored;
    return child_start(&options, &witness->child, &ignored);
}

/* Ctrl-\ must not make it dump core. */
void witness_start(struct witness *witness)
{
    struct rlimit core = {0};
    getrlimit(RLIMIT_CORE, &core);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, core.rlim_max});
    if (!start_as("/bin/cat", witness))
        start_as("cat", witness);
    setrlimit(RLIMIT_CORE, &core);
}

static int finish(struct witness *witness)
{
    int status = witness->child.pid > 0 ? child_finish(&witness->child, SIGKILL) : 0;
    *witness = (struct witness){0};
    return status;
}

void witness_stop(struct witness *witness)
{
    finish(witness);
}

/* A process with a fatal signal pending runs no more of its code, so an echo proves it has none. */
static bool echoes(const struct witness *witness)
{
    char byte = 0;
    struct pollfd echo = {.fd = witness->child.pipes[STDOUT_FILENO], .events = POLLIN};
    return write(witness->child.pipes[STDIN_FILENO], &byte, 1) == 1 &&
           poll(&echo, 1, PATIENCE_MS) == 1 && read(echo.fd, &byte, 1) == 1;
}

bool witness_saw(struct witness *witness, int signal_number)
{
    if (witness->child.pid <= 0 || echoes(witness))
        return false;
    int status = finish(witness);
    witness_start(witness);
    return WIFSIGNALED(status) && WTERMSIG(status) == signal_number;
}
