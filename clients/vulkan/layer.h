/* layer: what the Vulkan layer keeps for the whole process. Its run begins with the first device,
 * belongs to that GPU, and ends at exit. Any thread. */
#ifndef GEAR_VULKAN_LAYER_H
#define GEAR_VULKAN_LAYER_H
#include <pthread.h>

#include "clients/hook/lexicon.h"
#include "clients/hook/table.h"
#include "clients/vulkan/frames.h"

struct device;

struct layer {
    struct lexicon lexicon;
    struct frames frames;
    _Atomic uint64_t freed_count;  /* of command buffers, whose handles may come again */
    _Atomic uint64_t misfit_count; /* of submits that reused a buffer of the wrong arm */

    pthread_rwlock_t lock;           /* guards the tables, not their values */
    struct table instances, devices; /* by dispatch key */
    struct table buffers;            /* by handle */
};

/* A layer is called with no context of its own, so this one is global. */
extern struct layer layer;

/* Whether a device on this GPU should be timed. The first one that is begins the run. */
bool layer_admits(const struct device *device);

struct session *layer_session(void); /* NULL before the run */
void layer_warn(const char *text);   /* once for each text */

/* For the tables of `layer`, under its lock. */
void *layer_get(const struct table *table, const void *key);
bool layer_put(struct table *table, const void *key, void *value);
void *layer_take(struct table *table, const void *key);

#endif
