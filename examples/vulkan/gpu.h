/* gpu: the Vulkan set-up that any headless program needs. A failure ends the program. */
#ifndef EXAMPLE_GPU_H
#define EXAMPLE_GPU_H
#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vulkan.h>

struct gpu {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice device;
    VkQueue queue; /* for graphics and compute */
    uint32_t family, timestamp_bits;
    VkCommandPool pool; /* its buffers can be recorded again */
    PFN_vkCmdBeginDebugUtilsLabelEXT begin_label;
    PFN_vkCmdEndDebugUtilsLabelEXT end_label;
    PFN_vkSetDebugUtilsObjectNameEXT set_name;
};

struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
};

struct spirv {
    const uint32_t *words;
    size_t size_bytes;
};

/* Prints the message as a line, and exits with status 2. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define CHECK(call) check_result(call, #call)
void check_result(VkResult result, const char *call);

/* `wanted` is a device's number or a part of its name. NULL prefers a discrete GPU. */
void gpu_open(struct gpu *gpu, const char *wanted);
void gpu_close(struct gpu *gpu);

/* The first and last steps of gpu_open, for a program that makes its own device. */
void gpu_open_instance(struct gpu *gpu, uint32_t api_version);
void gpu_open_pool(struct gpu *gpu);

/* Gives an object the name that debuggers and profilers show. */
#define GPU_NAME(gpu, type, handle, name)                                                          \
    gpu_name(gpu, VK_OBJECT_TYPE_##type, (uint64_t)(handle), name)
void gpu_name(const struct gpu *gpu, VkObjectType type, uint64_t handle, const char *name);

VkDeviceMemory gpu_allocate(const struct gpu *gpu, VkMemoryRequirements needs,
                            VkMemoryPropertyFlags flags);
struct buffer gpu_buffer(const struct gpu *gpu, VkDeviceSize size_bytes, VkBufferUsageFlags usage,
                         VkMemoryPropertyFlags flags);
void gpu_free_buffer(const struct gpu *gpu, struct buffer buffer);
VkShaderModule gpu_shader(const struct gpu *gpu, struct spirv code, const char *name);

/* A primary command buffer, which lasts until gpu_close. */
VkCommandBuffer gpu_commands(const struct gpu *gpu, const char *name);
void gpu_begin(VkCommandBuffer commands);
/* Ends the recording, and submits it. */
void gpu_submit(const struct gpu *gpu, VkCommandBuffer commands, VkFence done);
/* Makes all that follows wait for all that came before, and see what it wrote. */
void gpu_barrier(VkCommandBuffer commands);
#endif
