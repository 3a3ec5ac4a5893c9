#include "clients/vulkan/physical.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/hook/report.h"

enum {
    MAX_FAMILIES = 64,
    MAX_TIME_DOMAINS = 16,
};

static bool offers(const struct device *device, const char *extension)
{
    PFN_vkEnumerateDeviceExtensionProperties list =
        device->instance->next.EnumerateDeviceExtensionProperties;
    uint32_t count = 0;
    list(device->physical, NULL, &count, NULL);
    VkExtensionProperties *all = calloc(count + 1, sizeof *all);
    bool is_listed = all && list(device->physical, NULL, &count, all) >= 0, found = false;
    for (uint32_t i = 0; is_listed && i < count; i++)
        found |= strcmp(all[i].extensionName, extension) == 0;
    free(all);
    return found;
}

static bool can_calibrate(const struct device *device)
{
    PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT list =
        device->instance->next.GetPhysicalDeviceCalibrateableTimeDomainsEXT;
    VkTimeDomainEXT domains[MAX_TIME_DOMAINS];
    uint32_t count = MAX_TIME_DOMAINS, found = 0;
    if (!list || !offers(device, VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME) ||
        list(device->physical, &count, domains) < 0)
        return false;
    for (uint32_t i = 0; i < count; i++)
        found += domains[i] == VK_TIME_DOMAIN_DEVICE_EXT ||
                 domains[i] == VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT;
    return found == 2;
}

void physical_read(struct device *device)
{
    const struct instance *instance = device->instance;
    instance->next.GetPhysicalDeviceProperties(device->physical, &device->properties);
    instance->next.GetPhysicalDeviceMemoryProperties(device->physical, &device->memory);
    uint32_t version = device->properties.apiVersion;
    device->api_version = instance->api_version < version ? instance->api_version : version;
    device->clock.tick_ns = device->properties.limits.timestampPeriod;
    device->clock.is_calibrated = can_calibrate(device);
}

VkQueueFamilyProperties physical_family(const struct device *device, uint32_t family)
{
    VkQueueFamilyProperties all[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    device->instance->next.GetPhysicalDeviceQueueFamilyProperties(device->physical, &count, all);
    VkQueueFamilyProperties found = family < count ? all[family] : (VkQueueFamilyProperties){0};
    /* Any other queue may write a query, but can neither reset nor copy it. */
    if (!(found.queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) ||
        !(device->clock.tick_ns > 0))
        found.timestampValidBits = 0;
    return found;
}

static bool read_extension(const struct device *device, const char *extension, void *properties)
{
    PFN_vkGetPhysicalDeviceProperties2KHR read =
        device->instance->next.GetPhysicalDeviceProperties2KHR;
    if (!read || !offers(device, extension))
        return false;
    read(device->physical, &(VkPhysicalDeviceProperties2){
                               .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                               .pNext = properties,
                           });
    return true;
}

void physical_address(const struct device *device, char address[PHYSICAL_ADDRESS_BYTES])
{
    VkPhysicalDevicePCIBusInfoPropertiesEXT bus = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
    *address = '\0';
    if (read_extension(device, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME, &bus))
        snprintf(address, PHYSICAL_ADDRESS_BYTES, "%04x:%02x:%02x.%x", bus.pciDomain, bus.pciBus,
                 bus.pciDevice, bus.pciFunction);
}

static void describe_driver(const struct device *device, struct session *session)
{
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    char text[VK_MAX_DRIVER_NAME_SIZE + VK_MAX_DRIVER_INFO_SIZE];
    if (read_extension(device, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME, &driver))
        snprintf(text, sizeof text, "%s %s", driver.driverName, driver.driverInfo);
    else /* each vendor packs this number in its own way */
        snprintf(text, sizeof text, "0x%x", device->properties.driverVersion);
    session_set(session, "driver", text);
}

/* A layer is not told of the others, but their libraries are in the process. */
static bool is_loaded(const char *library)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (handle)
        dlclose(handle);
    return handle != NULL;
}

void physical_describe(const struct device *device, struct session *session)
{
    char address[PHYSICAL_ADDRESS_BYTES];
    physical_address(device, address);
    if (*address)
        report_append(getenv(REPORT_VARIABLE), REPORT_ADDRESS, address);
    session_connected(session, "Vulkan", device->properties.deviceName);
    describe_driver(device, session);
    session_set(session, "condition.validation",
                is_loaded("libVkLayer_khronos_validation.so") ? "on" : "off");
    session_set(session, "condition.capture", is_loaded("librenderdoc.so") ? "enabled" : "off");
    session_set(session, "condition.instrumentation",
                device->times_passes ? "passes" : "command buffers");
}
