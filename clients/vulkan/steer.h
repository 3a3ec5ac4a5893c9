/* steer: where the timing core calls what knows shaders: hashes, compiles, probes and swaps. Only
 * timed devices are told of. Any thread, with none of the core's locks held unless it says so. */
#ifndef GEAR_VULKAN_STEER_H
#define GEAR_VULKAN_STEER_H
#include "clients/hook/probe_plan.h"
#include "clients/hook/session.h"
#include "clients/vulkan/recording.h"

void steer_start(void);  /* once, when the run has begun */
void steer_finish(void); /* once, at exit, after the last readings; the app may still be calling */

bool steer_open(struct device *device, const VkDeviceCreateInfo *info); /* false: out of memory */
void steer_close(struct device *device); /* the device is idle, and its errands are done */

/* The app has named an object that is neither a queue nor a command buffer. */
void steer_name(struct device *device, const VkDebugUtilsObjectNameInfoEXT *info);

/* The app is about to record device-generated commands. */
void steer_generated(struct recording *recording);

/* A primary buffer is being submitted in this frame. False if its readings must count as lost. */
bool steer_submit(const struct recording *recording, struct stamp frame);

/* A frame has ended. Until it returns, the caller may run errands on `queue`, which is the one that
 * presented, or is about to begin the next frame. */
void steer_frame_end(struct queue *queue, struct stamp frame);

/* One of the app's command buffers ran for this long. The device's lock is held. */
void steer_gpu_time(struct device *device, struct probe_interval work);

#endif
