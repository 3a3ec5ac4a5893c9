/* probes: runs the two fixed shaders between some of the app's frames, on the app's own queue.
 * One for each device. Every call accepts NULL. */
#ifndef GEAR_VULKAN_PROBES_H
#define GEAR_VULKAN_PROBES_H
#include "clients/hook/probe_plan.h"
#include "clients/hook/session.h"
#include "clients/vulkan/device.h"

struct probes *probes_new(struct device *device); /* NULL if out of memory */
void probes_free(struct probes *probes);          /* once its errands and steps are done */

/* Builds the kernels once the app has run some work. For the layer's own thread. */
void probes_step(struct probes *probes);

/* As the steer_ calls of the same names. */
void probes_frame_end(struct probes *probes, struct queue *queue, struct stamp frame);
void probes_gpu_time(struct probes *probes, struct probe_interval work);

#endif
