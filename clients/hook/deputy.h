/* deputy: a thread that runs one task for an exit handler, which so need not wait for ever.
 *
 * An app may call exit() from a signal handler. The thread that it interrupted then never lets go
 * of the locks that it holds: ours, the driver's or malloc's. So the exit handler itself must take
 * none of them, and even the deputy's thread must be made beforehand. It takes no signals. */
#ifndef GEAR_DEPUTY_H
#define GEAR_DEPUTY_H
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* It must last as long as the process. */
struct deputy {
    void (*task)(void);
    pid_t process;
    bool has_thread;
    pthread_mutex_t lock;
    pthread_cond_t called;
    bool is_called;
    atomic_bool is_done;
};

void deputy_start(struct deputy *deputy, void (*task)(void));

/* Call it once. False if the task has not ended in that time, and is left to itself; or in a forked
 * child, where it is not run. If no thread could be made, the caller's runs it. */
bool deputy_run(struct deputy *deputy, int64_t patience_ms);

#endif
