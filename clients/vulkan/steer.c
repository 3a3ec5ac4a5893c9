#include "clients/vulkan/steer.h"

const struct intercept STEER_INTERCEPTS[] = {{0}};

void steer_start(void) {}
void steer_finish(void) {}
bool steer_open(struct device *device, const VkDeviceCreateInfo *info) { return device && info; }
void steer_close(struct device *device) { (void)device; }
void steer_name(struct device *device, const VkDebugUtilsObjectNameInfoEXT *info) { (void)device, (void)info; }
bool steer_submit(const struct recording *recording, struct stamp frame) { (void)frame; return recording; }
void steer_frame_end(struct queue *queue, struct stamp frame) { (void)queue, (void)frame; }
void steer_gpu_time(struct device *device, struct probe_interval work) { (void)device, (void)work; }
