/* Where the loader comes in, and learns which calls the layer takes over. */
#include "clients/vulkan/pipelines.h"
#include "clients/vulkan/spares.h"
#include "clients/vulkan/steer.h"

enum {
    LOADER_INTERFACE = 2
};

static PFN_vkVoidFunction find_for_instance(VkInstance handle, const char *name);
static PFN_vkVoidFunction find_for_device(VkDevice handle, const char *name);

static const struct intercept FINDERS[] = {
    INTERCEPT(GetInstanceProcAddr, find_for_instance),
    INTERCEPT(GetDeviceProcAddr, find_for_device),
    {0},
};

static const struct intercept *const ALWAYS[] = {FINDERS, INSTANCE_INTERCEPTS, DEVICE_INTERCEPTS,
                                                 NULL};
static const struct intercept *const IF_TIMED[] = {
    LABEL_INTERCEPTS,
    POOL_INTERCEPTS,
    COMMAND_INTERCEPTS,
    SUBMIT_INTERCEPTS,
    PIPELINE_INTERCEPTS,
    SPARE_INTERCEPTS,
    NULL,
};

static PFN_vkVoidFunction find_in(const struct intercept *const *lists, const char *name)
{
    PFN_vkVoidFunction found = NULL;
    for (; *lists && !found; lists++)
        found = dispatch_find(*lists, name);
    return found;
}

static PFN_vkVoidFunction find_for_instance(VkInstance handle, const char *name)
{
    PFN_vkVoidFunction ours = find_in(ALWAYS, name);
    const struct instance *instance = handle ? instance_of(handle) : NULL;
    if (ours || !instance)
        return ours;
    PFN_vkVoidFunction next = instance->find(handle, name);
    ours = next ? dispatch_find(LABEL_INTERCEPTS, name) : NULL;
    return ours ? ours : next;
}

/* The layer offers no function that the driver lacks. */
static PFN_vkVoidFunction find_for_device(VkDevice handle, const char *name)
{
    const struct device *device = device_of(handle);
    PFN_vkVoidFunction next = device->find(handle, name);
    PFN_vkVoidFunction ours = next ? find_in(ALWAYS, name) : NULL;
    if (next && !ours && device->is_timed)
        ours = find_in(IF_TIMED, name);
    return ours ? ours : next;
}

GEAR_API VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    if (pVersionStruct->loaderLayerInterfaceVersion < LOADER_INTERFACE)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = LOADER_INTERFACE;
    pVersionStruct->pfnGetInstanceProcAddr = find_for_instance;
    pVersionStruct->pfnGetDeviceProcAddr = find_for_device;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
