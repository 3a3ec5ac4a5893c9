/* Settings for the sanitizers, linked into each program that runs on the mock. */
#include <objc/runtime.h>
#include <stdlib.h>

__attribute__((weak)) void __lsan_ignore_object(const void *memory);
const char *__asan_default_options(void);
const char *__tsan_default_options(void);

/* A preloaded hook comes before ASan's runtime, which is harmless as it replaces no allocator. */
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}

/* GCC's runtime loses some of its own tables as it loads classes. No object is allocated so.
 * A suppression would do, but has every process read its debug information at exit. */
void *objc_malloc(size_t size)
{
    void *memory = malloc(size);
    if (__lsan_ignore_object)
        __lsan_ignore_object(memory);
    return memory;
}

/* The driver's threads never end, so each exit would wait a whole second for them. */
const char *__tsan_default_options(void)
{
    return "atexit_sleep_ms=20";
}
