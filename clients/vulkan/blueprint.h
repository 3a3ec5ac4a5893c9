/* blueprint: a deep copy of all that made a pipeline but its code, from which to make it again with
 * another shader. It names the app's layout and render pass, which the caller must keep alive. */
#ifndef GEAR_VULKAN_BLUEPRINT_H
#define GEAR_VULKAN_BLUEPRINT_H
#include <vulkan/vulkan_core.h>

#include "common/error.h"

enum {
    BLUEPRINT_MOST_STAGES = 5
};

/* VkPipelineCreateFlags2CreateInfo, which is newer than some systems' headers. */
#define BLUEPRINT_WIDE_FLAGS ((VkStructureType)1000470005)
struct wide_flags {
    VkStructureType sType;
    const void *pNext;
    uint64_t flags;
};

/* A pipeline's flags: those in its chain, if it has any, override its own. */
uint64_t blueprint_flags(const VkGraphicsPipelineCreateInfo *info);

/* What a subpass draws to. Vulkan ignores the state for the rest, whose pointers may dangle. */
struct attachments {
    bool has_color, has_depth;
};

struct blueprint {
    bool is_compute;
    VkGraphicsPipelineCreateInfo graphics; /* of a compute pipeline, `pNext`, `flags`, `layout` */
    VkPipelineShaderStageCreateInfo stages[BLUEPRINT_MOST_STAGES]; /* with no modules */
    uint32_t stage_count;

    struct copy *copies;
};

/* `subpass` is ignored without a render pass. These refuse
 * whatever they cannot copy in full. The caller frees *out. */
bool blueprint_of_compute(const VkComputePipelineCreateInfo *info, struct blueprint **out,
                          struct error *err);
bool blueprint_of_graphics(const VkGraphicsPipelineCreateInfo *info, struct attachments subpass,
                           struct blueprint **out, struct error *err);
void blueprint_free(struct blueprint *blueprint); /* accepts NULL */

#endif
