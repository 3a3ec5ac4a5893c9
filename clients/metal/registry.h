/* registry: our record for each of the app's objects of one sort. Any thread.
 *
 * A record is put when its object is made and taken by the time it is deallocated, so whoever
 * keeps an object alive may use its record without a lock. */
#ifndef GEAR_METAL_REGISTRY_H
#define GEAR_METAL_REGISTRY_H
#include <pthread.h>

#include "clients/hook/table.h"

struct registry {
    pthread_mutex_t lock;
    struct table table;
};

void registry_init(struct registry *registry);
void *registry_get(struct registry *registry, const void *object);  /* or NULL */
void *registry_take(struct registry *registry, const void *object); /* or NULL */

/* False if the object has a record already, or memory ran out. */
bool registry_add(struct registry *registry, const void *object, void *record);

#endif
