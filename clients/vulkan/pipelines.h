/* pipelines: follows the app's shader modules and pipelines, and times their compiles. */
#ifndef GEAR_VULKAN_PIPELINES_H
#define GEAR_VULKAN_PIPELINES_H
#include "clients/vulkan/device.h"

extern const struct intercept PIPELINE_INTERCEPTS[];

void pipelines_name(struct device *device, const VkDebugUtilsObjectNameInfoEXT *info);
void pipelines_close(struct device *device); /* forgets those that the app has left */

#endif
