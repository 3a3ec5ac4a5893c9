/* A preloaded library's symbols hide those of the Metal that the app links. */
#include <dlfcn.h>

#include "clients/metal/hook.h"

GEAR_API id MTLCreateSystemDefaultDevice(void);
GEAR_API id MTLCopyAllDevices(void);
GEAR_API id MTLCopyAllDevicesWithObserver(id *observer, void *handler);

#define HIDDEN(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

id MTLCreateSystemDefaultDevice(void)
{
    id (*original)(void) = HIDDEN(MTLCreateSystemDefaultDevice);
    id device = original ? original() : NULL;
    hook_found_device(device, true);
    return device;
}

id MTLCopyAllDevices(void)
{
    id (*original)(void) = HIDDEN(MTLCopyAllDevices);
    id devices = original ? original() : NULL;
    hook_found_devices(devices);
    return devices;
}

id MTLCopyAllDevicesWithObserver(id *observer, void *handler)
{
    id (*original)(id *, void *) = HIDDEN(MTLCopyAllDevicesWithObserver);
    id devices = original ? original(observer, handler) : NULL;
    hook_found_devices(devices);
    return devices;
}
