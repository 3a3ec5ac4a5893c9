/* fake: a layer that makes lavapipe look like a GPU which we lack. It serves one device at a time.
 *
 * Its queue families are: two queues for everything, one for compute, one for transfers, and one
 * for compute that has no timestamps. Its counter has 36 bits, ticks every 62.5 ns, and wraps in
 * the first submit, unless that comes late. With FAKE_GPU_UNCALIBRATED set, it cannot be tied to
 * the CPU's clock.
 *
 * Lavapipe still runs the commands, but their times come from a rule: a group, a vertex, or a byte
 * that is copied or in a barrier takes a microsecond, and all else takes none. Groups and vertices
 * take ten if a shader of the pipeline holds the integer 77, so a time shows which shader ran. With
 * FAKE_GPU_SLOWNESS=N all takes N times as long. Each submit runs whole before it returns. */
#ifndef FAKE_GPU_H
#define FAKE_GPU_H
#include <stdbool.h>
#include <vulkan/vk_layer.h>

#include "common/buffer.h"

#define TICK_NS 62.5
enum {
    COUNTER_BITS = 36
};

/* A device's function in the driver. */
#define NEXT(name) ((PFN_vk##name)next_function("vk" #name))
PFN_vkVoidFunction next_function(const char *name);

/* Each list ends with {0}. The conditional has the compiler check the function's type. */
struct override {
    const char *name;
    PFN_vkVoidFunction function;
};
#define OVERRIDE(name, function)                                                                   \
    {                                                                                              \
        "vk" #name, (PFN_vkVoidFunction)(1 ? (function) : (PFN_vk##name)0)                         \
    }
extern const struct override PROPERTY_OVERRIDES[], QUEUE_OVERRIDES[], COMMAND_OVERRIDES[],
    PIPELINE_OVERRIDES[];
extern const struct override EXTRA_COMMANDS[]; /* offered even if lavapipe lacks them */

/* What is known of a handle. It is overwritten when the handle is used again. */
struct object {
    const void *handle;
    struct buffer commands; /* of a command buffer */
    bool has_dear_bound[2]; /* of a command buffer: for graphics, and for compute */
    bool is_dear;           /* of a shader module or a pipeline */
    struct query *queries;  /* of a query pool */
    char *mapped;           /* of memory */
    VkDeviceMemory memory;  /* of a buffer */
    VkDeviceSize offset;
};
struct object *object_of(const void *handle);

/* Of one group or vertex, with the pipeline that is bound now. */
uint32_t pipelines_cost_us(VkCommandBuffer commands, VkPipelineBindPoint point);

/* Call it while the instance is being made: later, `find` leads back to the top of the chain. */
void properties_start(VkInstance instance, PFN_vkGetInstanceProcAddr find);

void counter_start(void);
uint64_t counter_at(uint64_t cpu_ns);
uint64_t cpu_now_ns(void);

/* For one submit at a time. The GPU wakes at the present moment, runs ahead of the CPU's clock, and
 * rests until that has caught up. */
void counter_wake(void);
void commands_run(VkCommandBuffer commands);
void counter_spend(uint32_t us);
uint64_t counter_read(void);
void counter_rest(void);

#endif
