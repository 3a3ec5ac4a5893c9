/* dispatch: the functions of the layer or driver below ours, and how a module takes over one of the
 * app's calls. */
#ifndef GEAR_VULKAN_DISPATCH_H
#define GEAR_VULKAN_DISPATCH_H
#include <stdbool.h>
#include <vulkan/vk_layer.h>

#include "clients/vulkan/newer.h"

/* clang-format off */
#define INSTANCE_CALLS(X) \
    X(DestroyInstance) X(EnumerateDeviceExtensionProperties) \
    X(GetPhysicalDeviceCalibrateableTimeDomainsEXT) X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2KHR) \
    X(GetPhysicalDeviceQueueFamilyProperties)

#define LABEL_CALLS(X) \
    X(SetDebugUtilsObjectNameEXT) X(CmdBeginDebugUtilsLabelEXT) X(CmdEndDebugUtilsLabelEXT) \
    X(QueueBeginDebugUtilsLabelEXT) X(QueueEndDebugUtilsLabelEXT)

#define DEVICE_CALLS(X) \
    X(DestroyDevice) X(DeviceWaitIdle) X(GetDeviceQueue) X(GetDeviceQueue2) \
    X(GetCalibratedTimestampsEXT) X(CreateSwapchainKHR) \
    X(QueueSubmit) X(QueueSubmit2) X(QueuePresentKHR) X(QueueWaitIdle) \
    X(CreateFence) X(DestroyFence) X(GetFenceStatus) X(ResetFences) \
    X(AllocateMemory) X(FreeMemory) X(MapMemory) \
    X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) \
    X(CreateQueryPool) X(DestroyQueryPool) \
    X(CmdResetQueryPool) X(CmdWriteTimestamp) X(CmdCopyQueryPoolResults) \
    X(CmdPipelineBarrier) X(CmdPipelineBarrier2) \
    X(CreateCommandPool) X(DestroyCommandPool) \
    X(AllocateCommandBuffers) X(FreeCommandBuffers) \
    X(BeginCommandBuffer) X(EndCommandBuffer) X(CmdExecuteCommands) \
    X(CmdBeginRenderPass) X(CmdBeginRenderPass2) X(CmdBeginRendering) \
    X(CmdEndRenderPass) X(CmdEndRenderPass2) X(CmdEndRendering) \
    X(CmdDispatch) X(CmdDispatchBase) X(CmdDispatchIndirect) \
    X(CmdTraceRaysKHR) X(CmdTraceRaysIndirectKHR) X(CmdBuildAccelerationStructuresKHR) \
    X(CmdCopyBuffer) X(CmdCopyImage) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) \
    X(CmdCopyBuffer2) X(CmdCopyImage2) X(CmdCopyBufferToImage2) X(CmdCopyImageToBuffer2) \
    X(CmdBlitImage) X(CmdBlitImage2) X(CmdResolveImage) X(CmdResolveImage2) \
    X(CmdUpdateBuffer) X(CmdFillBuffer) X(CmdClearColorImage) X(CmdClearDepthStencilImage) \
    LABEL_CALLS(X) \
    X(CreateShaderModule) X(DestroyShaderModule) X(CmdBindPipeline) \
    X(CmdBindPipelineShaderGroupNV) X(CmdBindShadersEXT) \
    X(CmdExecuteGeneratedCommandsEXT) X(CmdExecuteGeneratedCommandsNV) \
    X(CreateComputePipelines) X(CreateGraphicsPipelines) X(DestroyPipeline) \
    X(CreatePipelineLayout) X(DestroyPipelineLayout) X(CmdPushConstants) \
    X(CreateRenderPass) X(CreateRenderPass2) X(DestroyRenderPass) \
    X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) \
    X(CreateDescriptorPool) X(DestroyDescriptorPool) \
    X(AllocateDescriptorSets) X(UpdateDescriptorSets) X(CmdBindDescriptorSets)
/* clang-format on */

#define DECLARE_CALL(name) PFN_vk##name name;
struct instance_calls {
    INSTANCE_CALLS(DECLARE_CALL)
};

/* A function that was promoted from KHR goes by its core name, whichever the app enabled. */
struct device_calls {
    DEVICE_CALLS(DECLARE_CALL)
};

void dispatch_load_instance(struct instance_calls *calls, VkInstance instance,
                            PFN_vkGetInstanceProcAddr find);
void dispatch_load_device(struct device_calls *calls, VkDevice device, uint32_t api_version,
                          PFN_vkGetDeviceProcAddr find);

/* A module lists its intercepts in an array that ends with {0}, and entry.c lists the arrays. Each
 * also stands for its KHR alias. The conditional has the compiler check the function's type. */
struct intercept {
    const char *name;
    PFN_vkVoidFunction function;
};
#define INTERCEPT(name, function)                                                                  \
    {                                                                                              \
        "vk" #name, (PFN_vkVoidFunction)(1 ? (function) : (PFN_vk##name)0)                         \
    }

extern const struct intercept INSTANCE_INTERCEPTS[], DEVICE_INTERCEPTS[], LABEL_INTERCEPTS[],
    POOL_INTERCEPTS[], COMMAND_INTERCEPTS[], SUBMIT_INTERCEPTS[];

PFN_vkVoidFunction dispatch_find(const struct intercept *list, const char *name); /* or NULL */

/* The loader gives an instance and its GPUs one key, and a device and its objects another. */
static inline const void *dispatch_key(const void *handle)
{
    return *(const void *const *)handle;
}

/* The first structure of that type in a pNext chain, or NULL. */
const void *dispatch_chained(const void *chain, VkStructureType type);

/* What the loader put in a chain for its layers, each of which must move the link on. */
void *dispatch_from_loader(const void *chain, VkStructureType type, VkLayerFunction function);

/* A copy of the list that holds `name` too, or NULL. The caller frees it. */
const char **dispatch_with_extension(const char *const *names, uint32_t *count, const char *name);

#endif
