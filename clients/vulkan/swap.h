/* swap: tries each save of a SPIR-V file against the app's own shader, in alternate frames. Each
 * pipeline with that shader gets a twin, which is bound in its place in the frames of one arm.
 * There is one for the process, which is never freed. Any thread. Every call accepts NULL. */
#ifndef GEAR_VULKAN_SWAP_H
#define GEAR_VULKAN_SWAP_H
#include "clients/vulkan/shaders.h"

struct swap;
struct original; /* a pipeline of the app's, and its twins */

struct swap *swap_new(struct session *session, const char *path); /* NULL if out of memory */

/* Watches the file and builds twins. For the layer's own thread. */
void swap_step(struct swap *swap);

/* At exit, after the last step. Tells why an edit was not measured, unless that has been told. */
void swap_finish(struct swap *swap);

/* For a pipeline that was just made. These may give NULL. */
struct original *swap_compute(struct swap *swap, struct device *device,
                              const struct program *program,
                              const VkComputePipelineCreateInfo *info);
struct original *swap_graphics(struct swap *swap, struct device *device,
                               const struct program *program,
                               const VkGraphicsPipelineCreateInfo *info);

/* The app is destroying the pipeline. Its twins go with it, unless a step is using it. */
void swap_forget(struct swap *swap, struct original *original);

/* True if an experiment's arm decides this bind. It may then replace *pipeline. */
bool swap_bind(struct swap *swap, struct recording *recording, const struct program *program,
               struct original *original, VkPipeline *pipeline);

/* The app runs generated commands. They name the bound pipeline, so no twin may stand in for it. */
void swap_generated(struct swap *swap, struct recording *recording);

/* False if the buffer's work is no fair sample of the frame's arm. */
bool swap_submit(struct swap *swap, const struct recording *recording, struct stamp frame);

#endif
