/* What the fake says of itself. */
#include <stdlib.h>

#include "fake.h"

static const VkQueueFamilyProperties FAMILIES[] = {
    {VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT,
     2,
     COUNTER_BITS,
     {1, 1, 1}},
    {VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 1, COUNTER_BITS, {1, 1, 1}},
    {VK_QUEUE_TRANSFER_BIT, 1, COUNTER_BITS, {1, 1, 1}},
    {VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 1, 0, {1, 1, 1}},
};
static const uint32_t FAMILY_COUNT = sizeof FAMILIES / sizeof *FAMILIES;

static PFN_vkGetPhysicalDeviceProperties real_properties;
static PFN_vkGetPhysicalDeviceProperties2 real_properties2;

void properties_start(VkInstance instance, PFN_vkGetInstanceProcAddr find)
{
    real_properties = (__typeof__(real_properties))find(instance, "vkGetPhysicalDeviceProperties");
    real_properties2 =
        (__typeof__(real_properties2))find(instance, "vkGetPhysicalDeviceProperties2");
}

/* Vulkan's way to give a list. Says how many items to write. */
static uint32_t offer(uint32_t have, uint32_t *count, const void *room)
{
    if (!room || *count > have)
        *count = have;
    return room ? *count : 0;
}

static void get_families(VkPhysicalDevice gpu, uint32_t *count, VkQueueFamilyProperties *out)
{
    (void)gpu;
    for (uint32_t i = offer(FAMILY_COUNT, count, out); i--;)
        out[i] = FAMILIES[i];
}

static void get_families2(VkPhysicalDevice gpu, uint32_t *count, VkQueueFamilyProperties2 *out)
{
    (void)gpu;
    for (uint32_t i = offer(FAMILY_COUNT, count, out); i--;)
        out[i].queueFamilyProperties = FAMILIES[i];
}

static void disguise(VkPhysicalDeviceLimits *limits)
{
    limits->timestampPeriod = (float)TICK_NS;
    limits->timestampComputeAndGraphics = false;
}

static void get_properties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties *out)
{
    real_properties(gpu, out);
    disguise(&out->limits);
}

static void get_properties2(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2 *out)
{
    real_properties2(gpu, out);
    disguise(&out->properties.limits);
}

static VkResult get_clocks(VkPhysicalDevice gpu, uint32_t *count, VkTimeDomainEXT *out)
{
    (void)gpu;
    for (uint32_t i = offer(getenv("FAKE_GPU_UNCALIBRATED") ? 1 : 2, count, out); i--;)
        out[i] = i ? VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT : VK_TIME_DOMAIN_DEVICE_EXT;
    return VK_SUCCESS;
}

static VkResult read_clocks(VkDevice device, uint32_t count,
                            const VkCalibratedTimestampInfoEXT *clocks, uint64_t *readings,
                            uint64_t *deviation_ns)
{
    (void)device;
    uint64_t now_ns = cpu_now_ns();
    for (uint32_t i = 0; i < count; i++)
        readings[i] =
            clocks[i].timeDomain == VK_TIME_DOMAIN_DEVICE_EXT ? counter_at(now_ns) : now_ns;
    *deviation_ns = (uint64_t)TICK_NS + 1;
    return VK_SUCCESS;
}

const struct override PROPERTY_OVERRIDES[] = {
    OVERRIDE(GetPhysicalDeviceQueueFamilyProperties, get_families),
    OVERRIDE(GetPhysicalDeviceQueueFamilyProperties2, get_families2),
    OVERRIDE(GetPhysicalDeviceProperties, get_properties),
    OVERRIDE(GetPhysicalDeviceProperties2, get_properties2),
    OVERRIDE(GetPhysicalDeviceCalibrateableTimeDomainsEXT, get_clocks),
    OVERRIDE(GetCalibratedTimestampsEXT, read_clocks),
    {0},
};
