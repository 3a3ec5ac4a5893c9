/* flight: one of the layer's own submits, with a command buffer and a fence that it keeps for the
 * next. For readback alone. */
#ifndef GEAR_VULKAN_FLIGHT_H
#define GEAR_VULKAN_FLIGHT_H
#include "clients/vulkan/readback.h"

struct flight {
    struct flight *next;
    VkCommandBuffer commands;
    VkFence fence;

    bool has_failed;
    int64_t submitted_ns;
    uint64_t first_copy, end_copy; /* the numbers of the blocks that it copies */
    struct stamp stamp;
    struct buffer spans;
    struct errand errand; /* if it has steps, there are no spans */
};

/* NULL on failure. Its command buffer goes with `pool`. */
struct flight *flight_new(const struct device *device, VkCommandPool pool);
void flight_free(struct flight *flight, const struct device *device);

bool flight_begin(const struct flight *flight, const struct device *device);

/* Ends its commands, with their copies made visible to the CPU, and submits them. */
bool flight_submit(const struct flight *flight, const struct queue *queue);

#endif
