#include "clients/lib/guard.h"

#include "common/buffer.h"

/* These cannot wait. Blocked, they would end the host without its own handler. */
static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};

bool guard_init(struct guard *guard)
{
    return pthread_mutex_init(&guard->mutex, NULL) == 0;
}

void guard_destroy(struct guard *guard)
{
    pthread_mutex_destroy(&guard->mutex);
}

void guard_lock(struct guard *guard)
{
    sigset_t put_off, before;
    sigfillset(&put_off);
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++)
        sigdelset(&put_off, FAULTS[i]);
    pthread_sigmask(SIG_BLOCK, &put_off, &before);
    pthread_mutex_lock(&guard->mutex);
    guard->holders_mask = before;
}

void guard_unlock(struct guard *guard)
{
    sigset_t before = guard->holders_mask;
    pthread_mutex_unlock(&guard->mutex);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
