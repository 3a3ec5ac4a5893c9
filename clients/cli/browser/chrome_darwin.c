#include <stddef.h>

#include "clients/cli/browser/chrome_os.h"

const char *const *chrome_os_gpu_flags(void)
{
    static const char *const FLAGS[] = {NULL};
    return FLAGS;
}

const char *const *chrome_os_software_flags(void)
{
    static const char *const FLAGS[] = {"--enable-unsafe-webgpu",
                                        "--use-webgpu-adapter=swiftshader", NULL};
    return FLAGS;
}
