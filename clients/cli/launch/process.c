/* A thread of its own minds the program, so that signals and the time limit do not wait while the
 * main thread talks to a slow daemon. */
#include "clients/cli/launch/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clients/cli/launch/witness.h"
#include "common/buffer.h"
#include "common/units.h"

enum {
    SETTLING_MS = 10,
    STRAGGLER_MS = 1000,
};

static const int AWAITED[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGCHLD};

struct process {
    sigset_t awaited, mask_before;
    struct sigaction child_action_before;
    struct child child;
    pthread_t minder;
    bool started, apart;
    int line[2]; /* the minder writes to [1] at the end, and leaves when [0] is closed */

    /* The minder's, until `ended`. */
    struct witness witness;
    bool was_asked_to_stop;
    struct process_end end;
    atomic_bool ended;
};

struct descriptors descriptors_now(void)
{
    struct descriptors now;
    for (int fd = 0; fd < PROCESS_DESCRIPTORS; fd++)
        now.open[fd] = fcntl(fd, F_GETFD) >= 0;
    return now;
}

/* libcurl and drivers' libraries do not all do this for themselves. */
static void hide_own_descriptors(const struct descriptors *inherited)
{
    for (int fd = CHILD_STREAMS; fd < PROCESS_DESCRIPTORS; fd++) {
        if (!inherited->open[fd])
            fcntl(fd, F_SETFD, FD_CLOEXEC);
    }
}

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

struct process *process_new(void)
{
    struct process *process = calloc(1, sizeof *process);
    if (!process)
        return NULL;
    process->line[0] = process->line[1] = -1;
    sigemptyset(&process->awaited);
    for (size_t i = 0; i < COUNT_OF(AWAITED); i++)
        sigaddset(&process->awaited, AWAITED[i]);
    pthread_sigmask(SIG_BLOCK, &process->awaited, &process->mask_before);

    /* Without a handler, macOS discards SIGCHLD even while it is awaited. */
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGCHLD, &action, &process->child_action_before);
    return process;
}

static void set_alarm(int64_t after_ns)
{
    int64_t us = (after_ns + NS_PER_US - 1) / NS_PER_US, us_per_s = NS_PER_S / NS_PER_US;
    const struct timeval after = {(time_t)(us / us_per_s), (suseconds_t)(us % us_per_s)};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = after}, NULL);
}

static bool send_signal(const struct process *process, int signal_number)
{
    return kill(process->apart ? -process->child.pid : process->child.pid, signal_number) == 0;
}

static void end_as_overdue(struct process *process)
{
    send_signal(process, process->end.timed_out ? SIGKILL : SIGTERM);
    process->end.timed_out = process->was_asked_to_stop = true;
    set_alarm(PROCESS_GRACE_S * NS_PER_S);
}

static bool asks_to_stop(int signal_number)
{
    return signal_number == SIGINT || signal_number == SIGTERM || signal_number == SIGHUP;
}

static void discard_pending(int signal_number)
{
    sigset_t pending, only;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    if (sigpending(&pending) == 0 && sigismember(&pending, signal_number))
        sigwait(&only, &signal_number);
}

/* The pause lets a signal reach the whole group, and makes one of the two that `timeout` sends: to
 * us, and then to the group. */
static void relay(struct process *process, int signal_number)
{
    if (asks_to_stop(signal_number)) {
        process->was_asked_to_stop = true;
        process->end.user_signal = signal_number;
    }
    poll(NULL, 0, SETTLING_MS);
    discard_pending(signal_number);
    bool has_it =
        witness_saw(&process->witness, signal_number) && getpgid(process->child.pid) == getpgrp();
    if (!has_it)
        send_signal(process, signal_number);
}

static int await_end(struct process *process)
{
    int status = 0, signal_number;
    while (waitpid(process->child.pid, &status, WNOHANG) == 0) {
        if (sigwait(&process->awaited, &signal_number) != 0 || signal_number == SIGCHLD)
            continue;
        if (signal_number == SIGALRM)
            end_as_overdue(process);
        else
            relay(process, signal_number);
    }
    return status;
}

static void note_end(struct process *process, int status)
{
    struct process_end *end = &process->end;
    end->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    end->signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (end->signal_number == SIGKILL)
        end->stopped = end->timed_out;
    else if (end->signal_number)
        end->stopped = asks_to_stop(end->signal_number);
    else
        end->stopped = process->was_asked_to_stop;
}

/* What a shell started can outlive it, and would go on using the GPU. */
static void clear_group(const struct process *process)
{
    for (int waited_ms = 0; send_signal(process, 0); waited_ms += SETTLING_MS) {
        if (waited_ms >= STRAGGLER_MS) {
            send_signal(process, SIGKILL);
            return;
        }
        poll(NULL, 0, SETTLING_MS);
    }
}

static void *mind(void *context)
{
    struct process *process = context;
    note_end(process, await_end(process));
    set_alarm(0);
    if (process->apart && process->was_asked_to_stop)
        clear_group(process);
    witness_stop(&process->witness);
    for (size_t i = 0; i < COUNT_OF(AWAITED); i++)
        discard_pending(AWAITED[i]); /* they were meant for the program */
    atomic_store(&process->ended, true);

    /* From here a signal interrupts us, as in any other command. */
    pthread_sigmask(SIG_SETMASK, &process->mask_before, NULL);
    char byte = 0;
    if (write(process->line[1], &byte, 1) == 1) {
        while (read(process->line[1], &byte, 1) < 0 && errno == EINTR)
            continue;
    }
    return NULL;
}

static bool spawn(struct process *process, const struct process_options *options, struct error *err)
{
    int output = options->output_fd ? options->output_fd : CHILD_INHERIT;
    int input = options->apart ? open("/dev/null", O_RDONLY | O_CLOEXEC) : CHILD_INHERIT;
    const struct child_options child = {.argv = options->argv,
                                        .environment = options->environment,
                                        .streams = {input, output, output},
                                        .own_group = options->apart,
                                        .stands_in = true};
    hide_own_descriptors(options->inherited);
    process->apart = options->apart;
    bool ok = child_start(&child, &process->child, err);
    if (input >= 0)
        close(input);
    return ok;
}

bool process_start(struct process *process, const struct process_options *options,
                   struct error *err)
{
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, process->line) != 0)
        return error_set(err, "cannot make a pair of sockets: %s", strerror(errno));
    if (!spawn(process, options, err))
        return false;
    witness_start(&process->witness); /* second, so that it sees nothing that the program missed */
    set_alarm(options->length_ns);
    int code = pthread_create(&process->minder, NULL, mind, process);
    process->started = code == 0;
    if (process->started)
        return true;
    set_alarm(0);
    witness_stop(&process->witness);
    child_finish(&process->child, SIGKILL);
    return error_set(err, "cannot start a thread: %s", strerror(code));
}

bool process_wait(struct process *process, int timeout_ms, struct process_end *out)
{
    poll(&(struct pollfd){.fd = process->line[0], .events = POLLIN}, 1, timeout_ms);
    if (!atomic_load(&process->ended))
        return false;
    *out = process->end;
    return true;
}

void process_free(struct process *process)
{
    if (!process)
        return;
    if (process->line[0] >= 0)
        close(process->line[0]);
    if (process->started)
        pthread_join(process->minder, NULL);
    if (process->line[1] >= 0)
        close(process->line[1]);
    sigaction(SIGCHLD, &process->child_action_before, NULL);
    pthread_sigmask(SIG_SETMASK, &process->mask_before, NULL);
    free(process);
}
