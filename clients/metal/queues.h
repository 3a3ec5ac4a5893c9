/* queues: the app's command queues, each of which is a track. Any thread. */
#ifndef GEAR_METAL_QUEUES_H
#define GEAR_METAL_QUEUES_H
#include "clients/metal/devices.h"

struct queue_record {
    struct device *device; /* NULL if its work is not the app's, or not on an attached device */
    unsigned number;       /* from 1: the lowest that no other live queue has */
    const char *unlabelled;
    bool is_tight; /* it holds so few buffers that asking for one more could block */
};

void queues_watch_device(id device);

/* Finds the classes of queues that were made before the device was attached. */
void queues_watch_earlier(id device);

/* The record of a queue that the app is using, while recording. Else NULL. */
const struct queue_record *queues_find(id queue);

/* The name of its track. Needs an autorelease pool. */
const char *queues_track(const struct queue_record *record, id queue);

#endif
