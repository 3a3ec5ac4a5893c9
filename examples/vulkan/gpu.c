#include "gpu.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEVICES = 32,
    MAX_FAMILIES = 16,
};

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

void check_result(VkResult result, const char *call)
{
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        die("found no Vulkan driver; on Debian, install mesa-vulkan-drivers");
    if (result < 0)
        die("%.*s failed with VkResult %d", (int)strcspn(call, "("), call, result);
}

#define LOAD(gpu, name) (PFN_##name) vkGetInstanceProcAddr((gpu)->instance, #name)

void gpu_open_instance(struct gpu *gpu, uint32_t api_version)
{
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pApplicationName = "samegear-vulkan-example",
        .apiVersion = api_version,
    };
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME},
    };
    CHECK(vkCreateInstance(&info, NULL, &gpu->instance));
    gpu->begin_label = LOAD(gpu, vkCmdBeginDebugUtilsLabelEXT);
    gpu->end_label = LOAD(gpu, vkCmdEndDebugUtilsLabelEXT);
    gpu->set_name = LOAD(gpu, vkSetDebugUtilsObjectNameEXT);
}

/* Higher is better, and 0 will not do. */
static int rank(const VkPhysicalDeviceProperties *device, uint32_t index, const char *wanted)
{
    if (wanted) {
        char *rest;
        bool is_index = strtoul(wanted, &rest, 10) == index;
        bool is_short_number = !*rest && rest - wanted <= 2; /* 4090 is part of a name */
        return is_short_number ? is_index : strcasestr(device->deviceName, wanted) != NULL;
    }
    if (device->deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
        return 3;
    return device->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

static void choose_device(struct gpu *gpu, const char *wanted)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    VkPhysicalDeviceProperties properties[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    CHECK(vkEnumeratePhysicalDevices(gpu->instance, &count, devices));

    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        vkGetPhysicalDeviceProperties(devices[i], &properties[i]);
        if (rank(&properties[i], i, wanted) > best) {
            best = rank(&properties[i], i, wanted);
            gpu->physical = devices[i];
            gpu->properties = properties[i];
        }
    }
    if (best)
        return;
    for (uint32_t i = 0; i < count; i++)
        fprintf(stderr, "%u: %s\n", i, properties[i].deviceName);
    die("%s", count ? "--gpu names none of the devices above" : "Vulkan lists no device");
}

static void choose_family(struct gpu *gpu)
{
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &count, families);
    for (gpu->family = 0; gpu->family < count; gpu->family++) {
        gpu->timestamp_bits = families[gpu->family].timestampValidBits;
        if ((families[gpu->family].queueFlags & needed) == needed)
            return;
    }
    die("%s has no queue for both graphics and compute", gpu->properties.deviceName);
}

static void create_device(struct gpu *gpu)
{
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = gpu->family,
        .queueCount = 1,
        .pQueuePriorities = (const float[]){1},
    };
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
    };
    CHECK(vkCreateDevice(gpu->physical, &info, NULL, &gpu->device));
    vkGetDeviceQueue(gpu->device, gpu->family, 0, &gpu->queue);
}

void gpu_open_pool(struct gpu *gpu)
{
    const VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = gpu->family,
    };
    CHECK(vkCreateCommandPool(gpu->device, &pool, NULL, &gpu->pool));
}

void gpu_open(struct gpu *gpu, const char *wanted)
{
    gpu_open_instance(gpu, VK_API_VERSION_1_1);
    choose_device(gpu, wanted);
    choose_family(gpu);
    create_device(gpu);
    gpu_open_pool(gpu);
}

void gpu_close(struct gpu *gpu)
{
    vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
    vkDestroyDevice(gpu->device, NULL);
    vkDestroyInstance(gpu->instance, NULL);
}

void gpu_name(const struct gpu *gpu, VkObjectType type, uint64_t handle, const char *name)
{
    const VkDebugUtilsObjectNameInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = type,
        .objectHandle = handle,
        .pObjectName = name,
    };
    CHECK(gpu->set_name(gpu->device, &info));
}

static uint32_t memory_type(const struct gpu *gpu, uint32_t allowed, VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++)
        if (allowed >> i & 1 && (memory.memoryTypes[i].propertyFlags & flags) == flags)
            return i;
    die("%s has no suitable type of memory", gpu->properties.deviceName);
}

VkDeviceMemory gpu_allocate(const struct gpu *gpu, VkMemoryRequirements needs,
                            VkMemoryPropertyFlags flags)
{
    const VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = memory_type(gpu, needs.memoryTypeBits, flags),
    };
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
    return memory;
}

struct buffer gpu_buffer(const struct gpu *gpu, VkDeviceSize size_bytes, VkBufferUsageFlags usage,
                         VkMemoryPropertyFlags flags)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size_bytes, .usage = usage};
    struct buffer buffer;
    VkMemoryRequirements needs;
    CHECK(vkCreateBuffer(gpu->device, &info, NULL, &buffer.handle));
    vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &needs);
    buffer.memory = gpu_allocate(gpu, needs, flags);
    CHECK(vkBindBufferMemory(gpu->device, buffer.handle, buffer.memory, 0));
    return buffer;
}

void gpu_free_buffer(const struct gpu *gpu, struct buffer buffer)
{
    vkDestroyBuffer(gpu->device, buffer.handle, NULL);
    vkFreeMemory(gpu->device, buffer.memory, NULL);
}

VkShaderModule gpu_shader(const struct gpu *gpu, struct spirv code, const char *name)
{
    const VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = code.size_bytes,
        .pCode = code.words,
    };
    VkShaderModule module;
    CHECK(vkCreateShaderModule(gpu->device, &info, NULL, &module));
    GPU_NAME(gpu, SHADER_MODULE, module, name);
    return module;
}

VkCommandBuffer gpu_commands(const struct gpu *gpu, const char *name)
{
    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = gpu->pool,
        .commandBufferCount = 1,
    };
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(gpu->device, &info, &commands));
    GPU_NAME(gpu, COMMAND_BUFFER, (uintptr_t)commands, name);
    return commands;
}

void gpu_begin(VkCommandBuffer commands)
{
    const VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    CHECK(vkBeginCommandBuffer(commands, &info));
}

void gpu_submit(const struct gpu *gpu, VkCommandBuffer commands, VkFence done)
{
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &commands,
    };
    CHECK(vkEndCommandBuffer(commands));
    CHECK(vkQueueSubmit(gpu->queue, 1, &info, done));
}

void gpu_barrier(VkCommandBuffer commands)
{
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
    };
    vkCmdPipelineBarrier(commands, all, all, 0, 1, &barrier, 0, NULL, 0, NULL);
}
