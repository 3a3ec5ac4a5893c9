/* mailbox: memory that the GPU copies timestamps to, and the CPU reads. It has no lock. */
#ifndef GEAR_VULKAN_MAILBOX_H
#define GEAR_VULKAN_MAILBOX_H
#include "clients/vulkan/device.h"

struct mailbox {
    VkBuffer buffer;
    VkDeviceMemory memory;
    const uint64_t *ticks;
};

/* `mailbox` starts as zero. Close it even after a failure. */
bool mailbox_open(struct mailbox *mailbox, const struct device *device, size_t query_count);
void mailbox_close(struct mailbox *mailbox, const struct device *device);

#endif
