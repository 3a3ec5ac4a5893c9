/* Prints what the Vulkan loader offers as one line of JSON, for `samegear doctor`. It is a program
 * of its own, so that the command line needs no Vulkan and outlives a driver that crashes. */
#include <jansson.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#include "clients/vulkan/devices/devices.h"

enum {
    MOST_DEVICES = 16,
    MOST_FAMILIES = 16,
    MOST_EXTENSIONS = 1024,
};

static json_t *version_text(uint32_t version)
{
    return json_sprintf("%u.%u.%u", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                        VK_API_VERSION_PATCH(version));
}

static bool has_extension(VkPhysicalDevice device, const char *name)
{
    uint32_t count = MOST_EXTENSIONS;
    VkExtensionProperties *all = calloc(count, sizeof *all);
    bool is_listed = all && vkEnumerateDeviceExtensionProperties(device, NULL, &count, all) >= 0;
    bool found = false;
    for (uint32_t i = 0; is_listed && i < count; i++)
        found |= strcmp(all[i].extensionName, name) == 0;
    free(all);
    return found;
}

/* Of the queue families that run shaders, the best. */
static uint32_t timestamp_bits(VkPhysicalDevice device)
{
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES, bits = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (const VkQueueFamilyProperties *at = families; at < families + count; at++) {
        bool runs_shaders = at->queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
        if (runs_shaders && at->timestampValidBits > bits)
            bits = at->timestampValidBits;
    }
    return bits;
}

static json_t *describe(VkPhysicalDevice device)
{
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    return json_pack("{s:s, s:o, s:i, s:f, s:b}", "name", properties.deviceName, "api",
                     version_text(properties.apiVersion), "timestamp_bits",
                     (int)timestamp_bits(device), "tick_ns",
                     (double)properties.limits.timestampPeriod, "calibrated",
                     has_extension(device, VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME));
}

static json_t *list_devices(VkInstance instance)
{
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    json_t *list = json_array();
    if (!instance || vkEnumeratePhysicalDevices(instance, &count, devices) < 0)
        return list;
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(list, describe(devices[i]));
    return list;
}

static int note_layer(struct dl_phdr_info *object, size_t size, void *report)
{
    (void)size;
    const char *name = strrchr(object->dlpi_name, '/');
    char *path =
        name && strcmp(name + 1, DEVICES_LAYER) == 0 ? realpath(object->dlpi_name, NULL) : NULL;
    if (path)
        json_object_set_new(report, "layer", json_string(path));
    free(path);
    return 0;
}

int main(void)
{
    uint32_t version = VK_API_VERSION_1_0;
    vkEnumerateInstanceVersion(&version);
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance;
    VkResult result = vkCreateInstance(&info, NULL, &instance);
    if (result != VK_SUCCESS)
        instance = VK_NULL_HANDLE;
    bool is_broken = result != VK_SUCCESS && result != VK_ERROR_INCOMPATIBLE_DRIVER;
    if (is_broken) {
        fprintf(stderr, "vkCreateInstance failed with VkResult %d\n", result);
        return EXIT_FAILURE;
    }
    json_t *report =
        json_pack("{s:o, s:o}", "loader", version_text(version), "devices", list_devices(instance));
    dl_iterate_phdr(note_layer, report);
    if (instance)
        vkDestroyInstance(instance, NULL);
    bool ok = json_dumpf(report, stdout, JSON_COMPACT) == 0 && puts("") >= 0;
    json_decref(report);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
