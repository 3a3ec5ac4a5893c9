#include "clients/vulkan/dispatch.h"

#include <stdio.h>
#include <stdlib.h>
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
        if (strncmp(name, list->name, size) == 0 &&
            (!name[size] || strcmp(name + size, "KHR") == 0))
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

/* The loader's structures share one type, and all begin as this one does. */
void *dispatch_from_loader(const void *chain, VkStructureType type, VkLayerFunction function)
{
    const VkLayerDeviceCreateInfo *item = dispatch_chained(chain, type);
    while (item && item->function != function)
        item = dispatch_chained(item->pNext, type);
    return (void *)item;
}

const char **dispatch_with_extension(const char *const *names, uint32_t *count, const char *name)
{
    const char **all = calloc(*count + 1, sizeof *all);
    if (!all)
        return NULL;
    bool has_it = false;
    for (uint32_t i = 0; i < *count; i++) {
        all[i] = names[i];
        has_it |= strcmp(names[i], name) == 0;
    }
    if (!has_it)
        all[(*count)++] = name;
    return all;
}
