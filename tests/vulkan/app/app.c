#include "app.h"

#include "examples/vulkan/pipelines.h"

extern const struct spirv nothing_comp;

static void create_instance(struct gpu *gpu)
{
    gpu_open_instance(gpu, VK_API_VERSION_1_3);
    CHECK(vkEnumeratePhysicalDevices(gpu->instance, &(uint32_t){1}, &gpu->physical));
    vkGetPhysicalDeviceProperties(gpu->physical, &gpu->properties);
}

static void create_device(struct app *app)
{
    static const float PRIORITIES[64] = {0};
    VkDeviceQueueCreateInfo queues[MAX_FAMILIES];
    app->family_count = MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(app->gpu.physical, &app->family_count, app->families);
    for (uint32_t i = 0; i < app->family_count; i++)
        queues[i] = (VkDeviceQueueCreateInfo){
            .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
            .queueFamilyIndex = i,
            .queueCount = app->families[i].queueCount,
            .pQueuePriorities = PRIORITIES,
        };

    /* Constant, so that a layer which edits the chain in place crashes. */
    static const VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT LIBRARIES = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT,
        .graphicsPipelineLibrary = true,
    };
    static const VkPhysicalDeviceVulkan11Features FEATURES_11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
        .pNext = (void *)&LIBRARIES,
        .multiview = true,
    };
    static const VkPhysicalDeviceVulkan12Features FEATURES_12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = (void *)&FEATURES_11,
        .timelineSemaphore = true,
    };
    static const VkPhysicalDeviceVulkan13Features FEATURES_13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .pNext = (void *)&FEATURES_12,
        .synchronization2 = true,
        .dynamicRendering = true,
    };
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &FEATURES_13,
        .queueCreateInfoCount = app->family_count,
        .pQueueCreateInfos = queues,
        .enabledExtensionCount = 2,
        .ppEnabledExtensionNames =
            (const char *[]){VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                             VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME},
    };
    CHECK(vkCreateDevice(app->gpu.physical, &info, app->allocator, &app->gpu.device));
}

void app_open(struct app *app)
{
    create_instance(&app->gpu);
    create_device(app);
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    CHECK(vkCreatePipelineLayout(app->gpu.device, &layout, NULL, &app->layout));
    app->compute = pipeline_compute(&app->gpu, app->layout, "work", nothing_comp, 0);
    *app = app_on_queue(app, 0, 0);
}

void app_close(struct app *app)
{
    vkDestroyPipeline(app->gpu.device, app->compute, NULL);
    vkDestroyPipelineLayout(app->gpu.device, app->layout, NULL);
    gpu_close(&app->gpu);
}

struct app app_on_queue(const struct app *app, uint32_t family, uint32_t index)
{
    struct app copy = *app;
    copy.gpu.family = family;
    vkGetDeviceQueue(app->gpu.device, family, index, &copy.gpu.queue);
    gpu_open_pool(&copy.gpu);
    return copy;
}

void app_leave_queue(const struct app *copy)
{
    vkDestroyCommandPool(copy->gpu.device, copy->gpu.pool, NULL);
}

VkCommandBuffer primary(const struct app *app, const char *name, VkFlags usage)
{
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = usage};
    VkCommandBuffer commands = gpu_commands(&app->gpu, name);
    CHECK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

VkCommandBuffer secondary(const struct app *app, VkFlags usage,
                          const VkCommandBufferInheritanceInfo *inherited)
{
    const VkCommandBufferInheritanceInfo nothing = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = app->gpu.pool,
        .level = VK_COMMAND_BUFFER_LEVEL_SECONDARY,
        .commandBufferCount = 1,
    };
    const VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = usage,
        .pInheritanceInfo = inherited ? inherited : &nothing,
    };
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(app->gpu.device, &info, &commands));
    CHECK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

VkCommandBuffer ended(VkCommandBuffer commands)
{
    CHECK(vkEndCommandBuffer(commands));
    return commands;
}

VkDebugUtilsLabelEXT label(const char *name)
{
    return (VkDebugUtilsLabelEXT){.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                  .pLabelName = name};
}

void push(const struct app *app, VkCommandBuffer commands, const char *name)
{
    const VkDebugUtilsLabelEXT info = label(name);
    app->gpu.begin_label(commands, &info);
}

void pop(const struct app *app, VkCommandBuffer commands)
{
    app->gpu.end_label(commands);
}

void dispatch(const struct app *app, VkCommandBuffer commands, uint32_t groups)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, app->compute);
    vkCmdDispatch(commands, groups, 1, 1);
}

void dispatch_under(const struct app *app, VkCommandBuffer commands, const char *name,
                    uint32_t groups)
{
    push(app, commands, name);
    dispatch(app, commands, groups);
    pop(app, commands);
}

void submit(const struct app *app, uint32_t count, const VkCommandBuffer *buffers)
{
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = count,
        .pCommandBuffers = buffers,
    };
    CHECK(vkQueueSubmit(app->gpu.queue, 1, &info, VK_NULL_HANDLE));
}

void await(const struct app *app)
{
    CHECK(vkQueueWaitIdle(app->gpu.queue));
}

void finish(const struct app *app, VkCommandBuffer commands)
{
    gpu_submit(&app->gpu, commands, VK_NULL_HANDLE);
    await(app);
}
