#include "daemon/service/turnstile.h"

void turnstile_init(struct turnstile *turnstile, int places)
{
    pthread_mutex_init(&turnstile->mutex, NULL);
    pthread_cond_init(&turnstile->freed, NULL);
    turnstile->places = places;
    turnstile->waiting = 0;
}

void turnstile_destroy(struct turnstile *turnstile)
{
    pthread_cond_destroy(&turnstile->freed);
    pthread_mutex_destroy(&turnstile->mutex);
}

void turnstile_enter(struct turnstile *turnstile)
{
    pthread_mutex_lock(&turnstile->mutex);
    turnstile->waiting++;
    while (turnstile->places == 0)
        pthread_cond_wait(&turnstile->freed, &turnstile->mutex);
    turnstile->waiting--;
    turnstile->places--;
    pthread_mutex_unlock(&turnstile->mutex);
}

void turnstile_leave(struct turnstile *turnstile)
{
    pthread_mutex_lock(&turnstile->mutex);
    turnstile->places++;
    pthread_cond_signal(&turnstile->freed);
    pthread_mutex_unlock(&turnstile->mutex);
}

int turnstile_waiting(struct turnstile *turnstile)
{
    pthread_mutex_lock(&turnstile->mutex);
    int waiting = turnstile->waiting;
    pthread_mutex_unlock(&turnstile->mutex);
    return waiting;
}
