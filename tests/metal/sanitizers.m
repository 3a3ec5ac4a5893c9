/* Settings for the sanitizers, linked into each program that runs on the mock. */
const char *__asan_default_options(void);
const char *__lsan_default_options(void);
const char *__lsan_default_suppressions(void);
const char *__tsan_default_options(void);

/* A preloaded hook comes before ASan's runtime, which is harmless as it replaces no allocator. */
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

/* GCC's runtime loses some of its own tables as it loads classes. No object is allocated so. */
const char *__lsan_default_suppressions(void)
{
    return "leak:^objc_malloc$";
}

/* The driver's threads never end, so each exit would wait a whole second for them. */
const char *__tsan_default_options(void)
{
    return "atexit_sleep_ms=20";
}
