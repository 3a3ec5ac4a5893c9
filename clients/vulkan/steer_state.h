/* What the modules behind steer.h keep for one device. */
#ifndef GEAR_VULKAN_STEER_STATE_H
#define GEAR_VULKAN_STEER_STATE_H
#include "clients/vulkan/twin.h"

/* A table's key for a handle that is not dispatchable. */
#define HANDLE_KEY(handle) handle_key((uint64_t)(handle))
static inline const void *handle_key(uint64_t handle)
{
    return (const void *)(uintptr_t)handle; /* NOLINT(performance-no-int-to-ptr) */
}

struct steering {
    struct probes *probes; /* NULL if they are off */
    struct swap *swap;     /* the process's; NULL without a file to swap */
    struct spares *spares; /* likewise NULL */
    struct abilities abilities;

    pthread_rwlock_t lock;           /* guards the tables and their values */
    struct table modules, pipelines; /* by handle */
};

#endif
