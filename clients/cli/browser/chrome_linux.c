#include <stddef.h>

#include "clients/cli/browser/chrome_os.h"

/* Chrome offers WebGPU on few of Linux's drivers unless it is told to. */
const char *const *chrome_os_gpu_flags(void)
{
    static const char *const FLAGS[] = {"--enable-unsafe-webgpu", "--enable-features=Vulkan",
                                        "--use-angle=vulkan", NULL};
    return FLAGS;
}

/* Without any one of these, there is no adapter, or the first canvas loses the device. */
const char *const *chrome_os_software_flags(void)
{
    static const char *const FLAGS[] = {
        "--enable-unsafe-webgpu",  "--enable-features=Vulkan",         "--use-vulkan=swiftshader",
        "--use-angle=swiftshader", "--use-webgpu-adapter=swiftshader", NULL};
    return FLAGS;
}
