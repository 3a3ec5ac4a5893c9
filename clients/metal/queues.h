/* queues: the app's command queues, each of which is a track. Any thread. */
#ifndef GEAR_METAL_QUEUES_H
#define GEAR_METAL_QUEUES_H
#include "clients/metal/devices.h"

struct queue_record {
    struct device *device; /* NULL if its work is not the app's, or not on an attached device */
    unsigned number;       /* from 1: the lowest that no other live queue has */
    const char *unlabelled;
    ns_uint room;      /* for command buffers; asking for one more blocks */
    atomic_uint holds; /* by the queue, and by each of its buffers that has not completed */
};

void queues_watch_device(id device);

/* Finds the classes of queues that were made before the device was attached. */
void queues_watch_earlier(id device);

/* The record of a queue that the app is using, while recording. Else NULL. */
struct queue_record *queues_find(id queue);

struct queue_record *queues_hold(struct queue_record *record); /* returns it */
void queues_drop(struct queue_record *record);                 /* accepts NULL */

/* False if the probes' buffers might have to wait for room, or leave the app too little. */
bool queues_has_spare_room(const struct queue_record *record);

/* The name of its track. Needs an autorelease pool. */
const char *queues_track(const struct queue_record *record, id queue);

#endif
