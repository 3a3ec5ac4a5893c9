/* gate: lets only so many threads do something costly at once. The others wait. */
#ifndef GEAR_GATE_H
#define GEAR_GATE_H
#include <pthread.h>

struct gate {
    pthread_mutex_t mutex;
    pthread_cond_t freed;
    int places, waiting;
};

void gate_init(struct gate *gate, int places);
void gate_destroy(struct gate *gate);
void gate_enter(struct gate *gate);
void gate_leave(struct gate *gate);
int gate_waiting(struct gate *gate);

#endif
