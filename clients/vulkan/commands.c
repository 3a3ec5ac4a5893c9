/* The commands that begin and end a command buffer, or take time on the GPU. */
#include "clients/vulkan/recording.h"
#include "clients/vulkan/steer.h"

static VkResult begin_buffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    struct recording *recording = recording_of(commands);
    recording_start(recording, info);
    return recording->device->next.BeginCommandBuffer(commands, info);
}

static VkResult end_buffer(VkCommandBuffer commands)
{
    struct recording *recording = recording_of(commands);
    recording_finish(recording);
    return recording->device->next.EndCommandBuffer(commands);
}

static void execute(VkCommandBuffer commands, uint32_t count, const VkCommandBuffer *secondaries)
{
    struct recording *recording = recording_of(commands);
    for (uint32_t i = 0; i < count; i++)
        recording_execute(recording, recording_of(secondaries[i]));
    recording->device->next.CmdExecuteCommands(commands, count, secondaries);
}

/* Each row has a command, what to do before and after it, its arguments, and their types. */
#define NOTHING (void)0
#define RENDERING(flags) recording_begin_rendering(recording, flags), NOTHING
#define RENDERED NOTHING, recording_end_rendering(recording)
#define PASS(type) recording_begin(recording, type), recording_end(recording)
/* If these bind a pipeline, the app must bind again after them. So the one before still stands. */
#define GENERATED                                                                                  \
    (steer_generated(recording), recording_begin(recording, PASS_GENERATED)),                      \
        recording_end(recording)
#define TRANSFER recording_begin(recording, PASS_TRANSFER), NOTHING
#define BARRIER recording_barrier(recording), NOTHING

/* clang-format off */
#define COMMANDS(X) \
    X(CmdBeginRenderPass, RENDERING(0), (commands, a, b), \
      const VkRenderPassBeginInfo *a, VkSubpassContents b) \
    X(CmdBeginRenderPass2, RENDERING(0), (commands, a, b), \
      const VkRenderPassBeginInfo *a, const VkSubpassBeginInfo *b) \
    X(CmdBeginRendering, RENDERING(a->flags), (commands, a), const VkRenderingInfo *a) \
    X(CmdEndRenderPass2, RENDERED, (commands, a), const VkSubpassEndInfo *a) \
    X(CmdDispatch, PASS(PASS_DISPATCH), (commands, a, b, c), uint32_t a, uint32_t b, uint32_t c) \
    X(CmdDispatchBase, PASS(PASS_DISPATCH), (commands, a, b, c, d, e, f), \
      uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e, uint32_t f) \
    X(CmdDispatchIndirect, PASS(PASS_DISPATCH), (commands, a, b), VkBuffer a, VkDeviceSize b) \
    X(CmdTraceRaysKHR, PASS(PASS_RAYS), (commands, a, b, c, d, e, f, g), \
      RAY_TABLES, uint32_t e, uint32_t f, uint32_t g) \
    X(CmdTraceRaysIndirectKHR, PASS(PASS_RAYS), (commands, a, b, c, d, e), \
      RAY_TABLES, VkDeviceAddress e) \
    X(CmdBuildAccelerationStructuresKHR, PASS(PASS_BUILD), (commands, a, b, c), \
      uint32_t a, const VkAccelerationStructureBuildGeometryInfoKHR *b, \
      const VkAccelerationStructureBuildRangeInfoKHR *const *c) \
    X(CmdExecuteGeneratedCommandsEXT, GENERATED, (commands, a, b), \
      VkBool32 a, const VkGeneratedCommandsInfoEXT *b) \
    X(CmdExecuteGeneratedCommandsNV, GENERATED, (commands, a, b), \
      VkBool32 a, const VkGeneratedCommandsInfoNV *b) \
    X(CmdPipelineBarrier, BARRIER, (commands, a, b, c, d, e, f, g, h, i), \
      VkPipelineStageFlags a, VkPipelineStageFlags b, VkDependencyFlags c, \
      uint32_t d, const VkMemoryBarrier *e, uint32_t f, const VkBufferMemoryBarrier *g, \
      uint32_t h, const VkImageMemoryBarrier *i) \
    X(CmdPipelineBarrier2, BARRIER, (commands, a), const VkDependencyInfo *a) \
    X(CmdCopyBuffer, TRANSFER, (commands, a, b, c, d), \
      VkBuffer a, VkBuffer b, uint32_t c, const VkBufferCopy *d) \
    X(CmdCopyImage, TRANSFER, (commands, a, b, c, d, e, f), \
      TWO_IMAGES, uint32_t e, const VkImageCopy *f) \
    X(CmdCopyBufferToImage, TRANSFER, (commands, a, b, c, d, e), \
      VkBuffer a, VkImage b, VkImageLayout c, uint32_t d, const VkBufferImageCopy *e) \
    X(CmdCopyImageToBuffer, TRANSFER, (commands, a, b, c, d, e), \
      VkImage a, VkImageLayout b, VkBuffer c, uint32_t d, const VkBufferImageCopy *e) \
    X(CmdBlitImage, TRANSFER, (commands, a, b, c, d, e, f, g), \
      TWO_IMAGES, uint32_t e, const VkImageBlit *f, VkFilter g) \
    X(CmdResolveImage, TRANSFER, (commands, a, b, c, d, e, f), \
      TWO_IMAGES, uint32_t e, const VkImageResolve *f) \
    X(CmdCopyBuffer2, TRANSFER, (commands, a), const VkCopyBufferInfo2 *a) \
    X(CmdCopyImage2, TRANSFER, (commands, a), const VkCopyImageInfo2 *a) \
    X(CmdCopyBufferToImage2, TRANSFER, (commands, a), const VkCopyBufferToImageInfo2 *a) \
    X(CmdCopyImageToBuffer2, TRANSFER, (commands, a), const VkCopyImageToBufferInfo2 *a) \
    X(CmdBlitImage2, TRANSFER, (commands, a), const VkBlitImageInfo2 *a) \
    X(CmdResolveImage2, TRANSFER, (commands, a), const VkResolveImageInfo2 *a) \
    X(CmdUpdateBuffer, TRANSFER, (commands, a, b, c, d), \
      VkBuffer a, VkDeviceSize b, VkDeviceSize c, const void *d) \
    X(CmdFillBuffer, TRANSFER, (commands, a, b, c, d), \
      VkBuffer a, VkDeviceSize b, VkDeviceSize c, uint32_t d) \
    X(CmdClearColorImage, TRANSFER, (commands, a, b, c, d, e), VkImage a, VkImageLayout b, \
      const VkClearColorValue *c, uint32_t d, const VkImageSubresourceRange *e) \
    X(CmdClearDepthStencilImage, TRANSFER, (commands, a, b, c, d, e), VkImage a, VkImageLayout b, \
      const VkClearDepthStencilValue *c, uint32_t d, const VkImageSubresourceRange *e)

#define TWO_IMAGES VkImage a, VkImageLayout b, VkImage c, VkImageLayout d
#define RAY_TABLES \
    const VkStridedDeviceAddressRegionKHR *a, const VkStridedDeviceAddressRegionKHR *b, \
    const VkStridedDeviceAddressRegionKHR *c, const VkStridedDeviceAddressRegionKHR *d

#define DEFINE(name, around, arguments, ...) \
    static void on_##name(VkCommandBuffer commands, __VA_ARGS__) BODY(name, around, arguments)
#define BODY(name, before, after, arguments) \
    { \
        struct recording *recording = recording_of(commands); \
        before; \
        recording->device->next.name arguments; \
        after; \
    }
#define LIST(name, ...) INTERCEPT(name, on_##name),

COMMANDS(DEFINE)

static void end_render_pass(VkCommandBuffer commands)
{
    struct recording *recording = recording_of(commands);
    recording->device->next.CmdEndRenderPass(commands);
    recording_end_rendering(recording);
}

static void end_rendering(VkCommandBuffer commands)
{
    struct recording *recording = recording_of(commands);
    recording->device->next.CmdEndRendering(commands);
    recording_end_rendering(recording);
}

const struct intercept COMMAND_INTERCEPTS[] = {
    INTERCEPT(BeginCommandBuffer, begin_buffer),
    INTERCEPT(EndCommandBuffer, end_buffer),
    INTERCEPT(CmdExecuteCommands, execute),
    INTERCEPT(CmdEndRenderPass, end_render_pass),
    INTERCEPT(CmdEndRendering, end_rendering),
    COMMANDS(LIST)
    {0},
};
/* clang-format on */
