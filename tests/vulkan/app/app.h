/* app: a valid Vulkan 1.3 program with the habits that trouble a profiler. A failure ends it.
 *
 * Work is counted in groups, vertices or bytes, each of which takes the fake GPU a microsecond. */
#ifndef AWKWARD_APP_H
#define AWKWARD_APP_H
#include "examples/vulkan/gpu.h"

enum {
    MAX_FAMILIES = 4,
    ONCE = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    AGAIN = 0,
    SIMULTANEOUS = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
    IN_PASS = VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
};

/* A copy with a pool and a queue of its own serves another thread or family. */
struct app {
    struct gpu gpu;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t family_count;
    VkPipelineLayout layout;
    VkPipeline compute;
    const VkAllocationCallbacks *allocator; /* for a device that is never closed; or NULL */
};

void app_open(struct app *app);
void app_close(struct app *app);
struct app app_on_queue(const struct app *app, uint32_t family, uint32_t index);
void app_leave_queue(const struct app *copy); /* destroys its pool, with the buffers */

/* These give a named buffer that is being recorded. `inherited` may be NULL outside a pass. */
VkCommandBuffer primary(const struct app *app, const char *name, VkFlags usage);
VkCommandBuffer secondary(const struct app *app, VkFlags usage,
                          const VkCommandBufferInheritanceInfo *inherited);
VkCommandBuffer ended(VkCommandBuffer commands);

VkDebugUtilsLabelEXT label(const char *name);
void push(const struct app *app, VkCommandBuffer commands, const char *name);
void pop(const struct app *app, VkCommandBuffer commands);
void dispatch(const struct app *app, VkCommandBuffer commands, uint32_t groups);
void dispatch_under(const struct app *app, VkCommandBuffer commands, const char *name,
                    uint32_t groups);

void submit(const struct app *app, uint32_t count, const VkCommandBuffer *buffers);
void await(const struct app *app);
void finish(const struct app *app, VkCommandBuffer commands); /* ends, submits and awaits */
VkCommandBuffer recorded(const struct app *app, const char *name, uint32_t groups); /* and ended */
void queue_up(const struct app *app, int count); /* submits that many behind a gate, and awaits */

/* Only on the fake GPU. */
void bind_shader_object(const struct app *app, VkCommandBuffer commands,
                        VkShaderStageFlagBits stage);
void bind_group(const struct app *app, VkCommandBuffer commands, VkPipeline pipeline,
                uint32_t group);

/* Each ends with the GPU idle. */
typedef void habit(const struct app *app);
habit reuse, rerecord, simultaneous, secondaries, dispatches, labels, barriers; /* buffers.c */
habit submit2, gated, two_queues, threads, families, forks, steps;              /* queues.c */
habit render_passes, dynamic_rendering, suspended, multiview, pass_secondaries; /* passes.c */
habit libraries, endless, rebinds;                                              /* passes.c */
habit backlog, hoard, crowd, tower;                                             /* excess.c */
habit shader_objects, generated, ever_generated;                                /* binds.c */
habit interrupted;                                                              /* signals.c */
#endif
