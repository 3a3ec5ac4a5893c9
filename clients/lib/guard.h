/* guard: a mutex that puts off its holder's signals. A handler that ends the program, and closes
 * the run on the way, so never finds a lock that its own thread holds. It costs two system calls.
 */
#ifndef GEAR_GUARD_H
#define GEAR_GUARD_H
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

struct guard {
    pthread_mutex_t mutex;
    sigset_t holders_mask;
};

bool guard_init(struct guard *guard);
void guard_destroy(struct guard *guard);
void guard_lock(struct guard *guard);
void guard_unlock(struct guard *guard);

#endif
