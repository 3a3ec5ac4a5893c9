#include <dlfcn.h>
#include <sys/sysctl.h>

#include "clients/state/finders.h"
#include "clients/state/ioreport.h"
#include "common/buffer.h"
#include "common/system.h"

/* Loaded for good, and only here: the other commands start faster without them. */
static void load_libraries(void)
{
    static const char *const PATHS[] = {
        "/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation",
        "/System/Library/Frameworks/Foundation.framework/Foundation",
        "/System/Library/Frameworks/IOKit.framework/IOKit",
        "/usr/lib/libIOReport.dylib",
    };
    for (size_t i = 0; i < COUNT_OF(PATHS); i++)
        dlopen(PATHS[i], RTLD_LAZY | RTLD_GLOBAL);
}

static void *look_up(const char *name, const char **missing)
{
    void *function = dlsym(RTLD_DEFAULT, name);
    if (!function)
        *missing = name;
    return function;
}

#define LOOK_UP(result, name, ...) .name = look_up(#name, &missing),

static void find_gpu(struct survey *survey)
{
    const char *missing = NULL;
    struct ioreport_system system = {IOREPORT_FUNCTIONS(LOOK_UP).now_ns = system_monotonic_ns};
    if (missing) {
        survey_lacks(survey, "ioreport", "", "keep probes on; they show the state instead",
                     "this macOS has no %s", missing);
        return;
    }
    char chip[128] = ""; /* Metal names the GPU after it: "Apple M3 Max" */
    size_t size = sizeof chip - 1;
    bool named = sysctlbyname("machdep.cpu.brand_string", chip, &size, NULL, 0) == 0 && *chip;
    ioreport_find(survey, &system, named ? chip : "Apple GPU");
}

void platform_find(struct survey *survey, const struct survey_options *options)
{
    (void)options;
    load_libraries();
    machine_find(survey);
    find_gpu(survey);
}
