/* probe_kernels: the probes' pipelines and memory, and the commands that run them. */
#ifndef GEAR_VULKAN_PROBE_KERNELS_H
#define GEAR_VULKAN_PROBE_KERNELS_H
#include "clients/hook/probe_plan.h"
#include "clients/vulkan/device.h"
#include "common/error.h"

struct probe_kernels {
    const struct device *device;
    uint32_t sizes[PROBE_KINDS], memory_kib;
    VkBuffer buffer; /* the memory to read, and then the sink */
    VkDeviceMemory memory;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipeline pipelines[PROBE_KINDS];
};

/* Of zeroed kernels. Free them whether or not it succeeds. */
bool probe_kernels_build(struct probe_kernels *kernels, const struct device *device,
                         struct error *err);
void probe_kernels_free(struct probe_kernels *kernels);

void probe_kernels_clear(const struct probe_kernels *kernels, VkCommandBuffer commands); /* once */

/* Barriers keep a probe apart from the work before and after it. Each `turn` reads on from where
 * the last one stopped, so that it misses the caches. */
void probe_kernels_bind(const struct probe_kernels *kernels, VkCommandBuffer commands,
                        enum probe_kind kind, uint64_t turn);
void probe_kernels_run(const struct probe_kernels *kernels, VkCommandBuffer commands,
                       enum probe_kind kind);

#endif
