/* dyld sends other images' calls of Metal's entry points here. Ours reach the originals. */
#include "clients/metal/hook.h"

id MTLCreateSystemDefaultDevice(void);
id MTLCopyAllDevices(void);
id MTLCopyAllDevicesWithObserver(id *observer, void *handler);
id CGDirectDisplayCopyCurrentMetalDevice(uint32_t display);

static id default_device(void)
{
    id device = MTLCreateSystemDefaultDevice();
    hook_found_device(device, true);
    return device;
}

static id all_devices(void)
{
    id devices = MTLCopyAllDevices();
    hook_found_devices(devices);
    return devices;
}

static id all_devices_with_observer(id *observer, void *handler)
{
    id devices = MTLCopyAllDevicesWithObserver(observer, handler);
    hook_found_devices(devices);
    return devices;
}

static id display_device(uint32_t display)
{
    id device = CGDirectDisplayCopyCurrentMetalDevice(display);
    hook_found_device(device, false);
    return device;
}

__attribute__((used, section("__DATA,__interpose"))) static const struct {
    const void *replacement, *original;
} INTERPOSED[] = {
    {(const void *)default_device, (const void *)MTLCreateSystemDefaultDevice},
    {(const void *)all_devices, (const void *)MTLCopyAllDevices},
    {(const void *)all_devices_with_observer, (const void *)MTLCopyAllDevicesWithObserver},
    {(const void *)display_device, (const void *)CGDirectDisplayCopyCurrentMetalDevice},
};
