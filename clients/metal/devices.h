/* devices: the GPUs whose work is recorded. Any thread, inside an autorelease pool. */
#ifndef GEAR_METAL_DEVICES_H
#define GEAR_METAL_DEVICES_H
#include "clients/metal/counters.h"

/* It lasts as long as the process, and keeps its MTLDevice alive. */
struct device {
    id object;
    const char *name;
    struct counters counters;
};

/* Hooks a device, once. NULL when out of memory. */
struct device *devices_watch(id object);

/* The device is being given work. True if it is the run's GPU: the first to have been. */
bool devices_note_work(struct device *device);

#endif
