/* GCC's Objective-C runtime loses a few bytes of its own as it loads and registers classes. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);

const char *__lsan_default_suppressions(void)
{
    return "leak:objc_malloc\n";
}
