/* Linked into sanitized Vulkan programs, so that LeakSanitizer reports only leaks of ours. */
#include <dlfcn.h>

#define VISIBLE __attribute__((visibility("default")))

/* If the loader unloaded lavapipe, the only pointers to a few of its blocks would go with it. */
VISIBLE int dlclose(void *handle)
{
    (void)handle;
    return 0;
}

/* Validation itself reports any Vulkan object that outlives its device. */
VISIBLE const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libVkLayer_khronos_validation.so\nleak:libvulkan_lvp.so\n";
}

VISIBLE const char *__lsan_default_options(void);
const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
