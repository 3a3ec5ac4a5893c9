#include "clients/cli/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/buffer.h"

/* A signal handler can reach nothing but globals. */
static volatile sig_atomic_t caught_signal;
static volatile sig_atomic_t watched_fd = -1;

static void break_watched(void)
{
    int unreadable = watched_fd >= 0 ? open("/dev/null", O_WRONLY) : -1;
    if (unreadable >= 0) {
        dup2(unreadable, watched_fd);
        close(unreadable);
    }
}

static void on_signal(int signal_number)
{
    int saved_errno = errno;
    caught_signal = signal_number;
    break_watched();
    errno = saved_errno;
}

void interrupt_catch(void)
{
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = on_signal}, before; /* calls are not restarted */
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        if (sigaction(SIGNALS[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) /* nohup */
            sigaction(SIGNALS[i], &action, NULL);
    }
    /* These would kill us before the clean-up. The write that raised them fails instead. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool interrupt_came(void)
{
    return caught_signal != 0;
}

bool interrupt_check(struct error *err)
{
    return !interrupt_came() || error_set(err, "interrupted");
}

bool interrupt_take_ctrl_c(void)
{
    if (caught_signal != SIGINT)
        return false;
    caught_signal = 0;
    return true;
}

int interrupt_take(void)
{
    int signal_number = caught_signal;
    if (signal_number)
        caught_signal = 0;
    return signal_number;
}

void interrupt_breaks(int fd)
{
    watched_fd = fd;
    if (interrupt_came())
        break_watched();
}

void interrupt_adopt(int signal_number)
{
    /* The core to look at is the program's, and ours could overwrite it. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    caught_signal = signal_number;
}

void interrupt_pass_on(void)
{
    if (!interrupt_came())
        return;
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}
