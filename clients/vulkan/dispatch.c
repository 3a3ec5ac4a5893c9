#include "clients/vulkan/dispatch.h"

#include <stdio.h>
#include <string.h>

void dispatch_load_instance(struct instance_calls *calls, VkInstance instance,
                            PFN_vkGetInstanceProcAddr find)
{
#define LOAD(name) calls->name = (PFN_vk##name)find(instance, "vk" #name);
    INSTANCE_CALLS(LOAD)
#undef LOAD
}

/* Below 1.3 the alias goes first, since a driver may offer a core name that the app may not use. */
static PFN_vkVoidFunction find_either(VkDevice device, uint32_t api_version,
                                      PFN_vkGetDeviceProcAddr find, const char *name)
{
    char alias[VK_MAX_EXTENSION_NAME_SIZE];
    snprintf(alias, sizeof alias, "%sKHR", name);
    bool is_alias_first = api_version < VK_API_VERSION_1_3;
    PFN_vkVoidFunction first = find(device, is_alias_first ? alias : name);
    return first ? first : find(device, is_alias_first ? name : alias);
}

void dispatch_load_device(struct device_calls *calls, VkDevice device, uint32_t api_version,
                          PFN_vkGetDeviceProcAddr find)
{
#define LOAD(name) calls->name = (PFN_vk##name)find_either(device, api_version, find, "vk" #name);
    DEVICE_CALLS(LOAD)
#undef LOAD
}

PFN_vkVoidFunction dispatch_find(const struct intercept *list, const char *name)
{
    for (; list->name; list++) {
        size_t size = strlen(list->name);
        if (strncmp(name, list->name, size) == 0 && (!name[size] || strcmp(name + size, "KHR") == 0))
            return list->function;
    }
    return NULL;
}

const void *dispatch_chained(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *item = chain;
    while (item && item->sType != type)
        item = item->pNext;
    return item;
}
