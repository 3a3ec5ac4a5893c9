/* readback: brings timestamps back from the GPU without waiting for it. After each of the app's
 * submits comes one of the layer's, which copies them to mapped memory and signals a fence. So a
 * buffer may be submitted again, or freed, before its times have been read.
 *
 * Calls that take a queue need its lock. */
#ifndef GEAR_VULKAN_READBACK_H
#define GEAR_VULKAN_READBACK_H
#include "clients/hook/probe_plan.h"
#include "clients/vulkan/device.h"

enum {
    READBACK_MAX_SUBMITS = 1024, /* in flight on one queue */
    READBACK_MAX_BLOCKS = 8192,  /* likewise */
    ERRAND_MAX_STEPS = 4,
};

/* Call these around the app's submit, once the queue's outline is drawn. The first gives NULL if
 * there is nothing to read, or no room, and the second accepts that. */
struct flight *readback_prepare(struct queue *queue);
void readback_follow(struct queue *queue, struct flight *flight, bool was_submitted);

/* Work of the layer's own, whose steps are timed one by one. */
struct errand {
    unsigned steps;
    void *context;
    void (*prepare)(void *context, VkCommandBuffer commands, unsigned step); /* untimed; or NULL */
    void (*record)(void *context, VkCommandBuffer commands, unsigned step);

    /* Called once, even on failure, when each duration is GEAR_LOST. It may come at once or later,
     * on any thread, with the device's lock held. */
    void (*done)(void *context, const struct probe_interval *took);
};
void readback_run(struct queue *queue, const struct errand *errand);

/* Records all that has come back. Any thread. */
void readback_collect(struct device *device);

/* For the end of the process: waits a moment for what is still in flight. */
void readback_drain(struct device *device);
void readback_free(struct queue *queue); /* once it is idle, and collected */

#endif
