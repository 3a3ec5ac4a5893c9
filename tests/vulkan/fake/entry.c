/* The fake's place in the loader's chain. */
#include <string.h>

#include "fake.h"

static struct {
    VkInstance instance;
    VkDevice device;
    PFN_vkGetInstanceProcAddr find_for_instance;
    PFN_vkGetDeviceProcAddr find_for_device;
} next;

PFN_vkVoidFunction next_function(const char *name)
{
    return next.find_for_device(next.device, name);
}

/* The loader's links for an instance and for a device begin alike. */
static void *find_link(const void *chain, VkStructureType type)
{
    const VkLayerDeviceCreateInfo *link = chain;
    while (link->sType != type || link->function != VK_LAYER_LINK_INFO)
        link = link->pNext;
    return (void *)link;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *instance)
{
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    next.find_for_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateInstance)next.find_for_instance(NULL, "vkCreateInstance"))(
        info, allocator, instance);
    next.instance = *instance;
    if (result == VK_SUCCESS)
        properties_start(*instance, next.find_for_instance);
    return result;
}

static VkResult create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkLayerDeviceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    next.find_for_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    VkDeviceCreateInfo real = *info;
    real.queueCreateInfoCount = 1;
    real.pQueueCreateInfos = &(VkDeviceQueueCreateInfo){
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    VkResult result = ((PFN_vkCreateDevice)next.find_for_instance(next.instance, "vkCreateDevice"))(
        gpu, &real, allocator, device);
    next.device = *device;
    counter_start();
    return result;
}

static PFN_vkVoidFunction find_for_instance(VkInstance instance, const char *name);
static PFN_vkVoidFunction find_for_device(VkDevice device, const char *name);

static const struct override ENTRY_OVERRIDES[] = {
    OVERRIDE(CreateInstance, create_instance),
    OVERRIDE(CreateDevice, create_device),
    OVERRIDE(GetInstanceProcAddr, find_for_instance),
    OVERRIDE(GetDeviceProcAddr, find_for_device),
    {0},
};

static PFN_vkVoidFunction find_override(const char *name)
{
    const struct override *lists[] = {ENTRY_OVERRIDES,   PROPERTY_OVERRIDES, QUEUE_OVERRIDES,
                                      COMMAND_OVERRIDES, PIPELINE_OVERRIDES, NULL};
    for (const struct override **list = lists; *list; list++)
        for (const struct override *each = *list; each->name; each++) {
            size_t size = strlen(each->name);
            if (strncmp(name, each->name, size) == 0 &&
                (!name[size] || strcmp(name + size, "KHR") == 0))
                return each->function;
        }
    return NULL;
}

static PFN_vkVoidFunction find_for_instance(VkInstance instance, const char *name)
{
    PFN_vkVoidFunction ours = find_override(name);
    return ours || !instance ? ours : next.find_for_instance(instance, name);
}

static PFN_vkVoidFunction find_for_device(VkDevice device, const char *name)
{
    for (const struct override *each = EXTRA_COMMANDS; each->name; each++)
        if (strcmp(name, each->name) == 0)
            return each->function;
    PFN_vkVoidFunction ours = find_override(name), real = next.find_for_device(device, name);
    return ours && real ? ours : real;
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = find_for_instance;
    pVersionStruct->pfnGetDeviceProcAddr = find_for_device;
    return VK_SUCCESS;
}
