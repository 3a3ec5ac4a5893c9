#include "common/system.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifndef __APPLE__
#include <sys/random.h>
#endif

#include "common/units.h"

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * NS_PER_S + now.tv_nsec;
}

int64_t system_monotonic_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t system_unix_ns(void)
{
    return read_clock(CLOCK_REALTIME);
}

uint64_t system_random_id(void)
{
    uint64_t id = 0;
#ifdef __APPLE__
    arc4random_buf(&id, sizeof id); /* iOS keeps getentropy private */
#else
    if (getentropy(&id, sizeof id) != 0) /* a sandbox may forbid it; unique is enough */
        id = ((uint64_t)system_unix_ns() ^ (uint64_t)getpid() << 40) * 0x9E3779B97F4A7C15U;
#endif
    return id ? id : 1;
}

bool system_write_all(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool system_read_all(int fd, void *bytes, size_t size, size_t *got)
{
    for (*got = 0; *got < size;) {
        ssize_t count = read(fd, (char *)bytes + *got, size - *got);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return false;
        *got += count > 0 ? (size_t)count : 0;
    }
    return true;
}

int system_start_thread(pthread_t *thread, void *(*run)(void *context), void *context)
{
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    int failure = pthread_create(thread, NULL, run, context);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return failure;
}
