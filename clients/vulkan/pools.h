/* pools: keeps a recording for each command buffer, from its allocation until it or its pool goes.
 */
#ifndef GEAR_VULKAN_POOLS_H
#define GEAR_VULKAN_POOLS_H
#include "clients/vulkan/device.h"

void pools_free(struct device *device); /* those that the app left */

#endif
