#include "clients/metal/objc.h"

/* Apple's runtime exports these without declaring them. GCC's leaves them to Foundation. */
#ifdef __APPLE__
#define OPTIONAL
#define HAS_POOLS true
#else
#define OPTIONAL __attribute__((weak, visibility("default")))
#define HAS_POOLS (objc_autoreleasePoolPush != NULL)
#endif
OPTIONAL void *objc_autoreleasePoolPush(void);
OPTIONAL void objc_autoreleasePoolPop(void *pool);

bool objc_responds(id object, SEL selector)
{
    return SEND(BOOL, object, "respondsToSelector:", selector);
}

id objc_class_named(const char *name)
{
    return name ? (id)objc_getClass(name) : NULL;
}

id objc_make(const char *class_name)
{
    id type = objc_class_named(class_name);
    return SEND(id, type, "new");
}

id objc_hold(id object)
{
    return SEND(id, object, "retain");
}

void objc_drop(id object)
{
    SEND(void, object, "release");
}

id objc_copy(id object)
{
    return SEND(id, object, "copy");
}

id objc_string(const char *text)
{
    id type = text ? objc_class_named("NSString") : NULL;
    id blank = SEND(id, type, "alloc");
    return SEND(id, blank, "initWithUTF8String:", text);
}

const char *objc_text(id string)
{
    const char *text = SEND(const char *, string, "UTF8String");
    return text ? text : "";
}

const char *objc_error_text(id error)
{
    return objc_text(SEND(id, error, "localizedDescription"));
}

void *objc_pool_open(void)
{
    return HAS_POOLS ? objc_autoreleasePoolPush() : NULL;
}

void objc_pool_close(void *pool)
{
    if (HAS_POOLS)
        objc_autoreleasePoolPop(pool);
}
