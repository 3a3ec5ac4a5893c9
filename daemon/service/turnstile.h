/* turnstile: a semaphore, which lets only so many threads do something costly at once. The others
 * wait. */
#ifndef GEAR_TURNSTILE_H
#define GEAR_TURNSTILE_H
#include <pthread.h>

struct turnstile {
    pthread_mutex_t mutex;
    pthread_cond_t freed;
    int places, waiting;
};

void turnstile_init(struct turnstile *turnstile, int places);
void turnstile_destroy(struct turnstile *turnstile);
void turnstile_enter(struct turnstile *turnstile);
void turnstile_leave(struct turnstile *turnstile);
int turnstile_waiting(struct turnstile *turnstile);

#endif
