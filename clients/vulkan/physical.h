/* physical: what a device's GPU is, and what it offers. These need only `instance` and `physical`
 * of the device, and what physical_read fills in. Any thread. */
#ifndef GEAR_VULKAN_PHYSICAL_H
#define GEAR_VULKAN_PHYSICAL_H
#include "clients/vulkan/device.h"

enum {
    PHYSICAL_ADDRESS_BYTES = sizeof "ffffffff:ffffffff:ffffffff.ffffffff"
};

/* Fills in its properties, memory, version and clock. */
void physical_read(struct device *device);

/* Its queue family's. `timestampValidBits` is 0 if the layer cannot time work there. */
VkQueueFamilyProperties physical_family(const struct device *device, uint32_t family);

void physical_address(const struct device *device,
                      char address[PHYSICAL_ADDRESS_BYTES]); /* or "" */

/* Tells the run of the GPU, its driver, and the tools that would change its timings. */
void physical_describe(const struct device *device, struct session *session);

#endif
