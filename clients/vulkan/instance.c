#include <stdlib.h>

#include "clients/vulkan/device.h"
#include "clients/vulkan/layer.h"

struct instance *instance_of(const void *handle)
{
    return layer_get(&layer.instances, dispatch_key(handle));
}

/* The driver's name, the PCI address and calibrated timestamps all depend on this extension. */
static VkResult create_below(PFN_vkGetInstanceProcAddr find, VkInstanceCreateInfo info,
                             const VkAllocationCallbacks *allocator, VkInstance *out)
{
    const char **extensions =
        dispatch_with_extension(info.ppEnabledExtensionNames, &info.enabledExtensionCount,
                                VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME);
    if (!(info.ppEnabledExtensionNames = extensions))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, allocator, out);
    free(extensions);
    return result;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *out)
{
    VkLayerInstanceCreateInfo *link = dispatch_from_loader(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct instance made = {.find = link->u.pLayerInfo->pfnNextGetInstanceProcAddr};
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = create_below(made.find, *info, allocator, out);
    if (result != VK_SUCCESS)
        return result;

    const VkApplicationInfo *app = info->pApplicationInfo;
    made.handle = *out;
    made.api_version = app && app->apiVersion ? app->apiVersion : VK_API_VERSION_1_0;
    dispatch_load_instance(&made.next, *out, made.find);
    struct instance *instance = malloc(sizeof *instance);
    if (instance)
        *instance = made;
    if (instance && layer_put(&layer.instances, dispatch_key(*out), instance))
        return VK_SUCCESS;
    free(instance);
    made.next.DestroyInstance(*out, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    struct instance *instance = handle ? layer_take(&layer.instances, dispatch_key(handle)) : NULL;
    if (!instance)
        return;
    device_close_orphans(instance);
    instance->next.DestroyInstance(handle, allocator);
    free(instance);
}

const struct intercept INSTANCE_INTERCEPTS[] = {
    INTERCEPT(CreateInstance, create_instance),
    INTERCEPT(DestroyInstance, destroy_instance),
    {0},
};
