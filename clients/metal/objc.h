/* objc: Objective-C messages and blocks from C, on Apple's runtime and on GCC's. Any thread. */
#ifndef GEAR_METAL_OBJC_H
#define GEAR_METAL_OBJC_H
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __APPLE__
#include <objc/message.h>
#include <objc/runtime.h>
#define OBJC_IMP(object, selector) ((void)(selector), objc_msgSend)
#else
/* GCC keeps its runtime's headers where no other compiler looks. */
typedef struct objc_object *id;
typedef struct objc_class *Class;
typedef struct objc_method *Method;
typedef const struct objc_selector *SEL;
typedef unsigned char BOOL;
typedef void (*IMP)(void);
IMP objc_msg_lookup(id object, SEL selector);
Class objc_getClass(const char *name);
SEL sel_registerName(const char *name);
const char *class_getName(Class type);
Class class_getSuperclass(Class type);
Method class_getInstanceMethod(Class type, SEL selector);
BOOL class_addMethod(Class type, SEL selector, IMP function, const char *types);
IMP method_getImplementation(Method method);
IMP method_setImplementation(Method method, IMP function);
const char *method_getTypeEncoding(Method method);
static inline Class object_getClass(id object)
{
    return object ? *(Class *)object : NULL;
}
#define OBJC_IMP(object, selector) objc_msg_lookup(object, selector)
#endif

typedef unsigned long ns_uint;
struct ns_range {
    ns_uint location, length;
};
struct mtl_size {
    ns_uint width, height, depth;
};

/* ---- Messages ---- */

/* The selector with this literal name. Each place of use looks it up once. */
#define SELECTOR(name)                                                                             \
    __extension__({                                                                                \
        static _Atomic(SEL) cached_;                                                               \
        objc_selector(&cached_, name);                                                             \
    })

static inline SEL objc_selector(_Atomic(SEL) *cached, const char *name)
{
    SEL selector = atomic_load_explicit(cached, memory_order_acquire);
    if (!selector) {
        selector = sel_registerName(name);
        atomic_store_explicit(cached, selector, memory_order_release);
    }
    return selector;
}

/* SEND(RESULT_TYPE, object, "selector:", arguments...), with up to four arguments.
 *
 * The prototype is made from the arguments' own types, so give each exactly the type that the
 * method takes: (ns_uint)0 and (id)NULL, never 0. `object` is evaluated twice. It may be NULL if
 * the result is void, a pointer or an integer, which is then 0. The result is never a struct. */
#define SEND(result, object, ...)                                                                  \
    SEND_PICK(__VA_ARGS__, SEND_4, SEND_3, SEND_2, SEND_1, SEND_0, )(result, object, __VA_ARGS__)

#define SEND_PICK(name, a, b, c, d, macro, ...) macro
#define SEND_AS(result, object, name, ...)                                                         \
    ((result(*)(__VA_ARGS__))OBJC_IMP(object, SELECTOR(name)))
#define SEND_0(r, o, n) SEND_AS(r, o, n, id, SEL)(o, SELECTOR(n))
#define SEND_1(r, o, n, a) SEND_AS(r, o, n, id, SEL, __typeof__(a))(o, SELECTOR(n), a)
#define SEND_2(r, o, n, a, b)                                                                      \
    SEND_AS(r, o, n, id, SEL, __typeof__(a), __typeof__(b))(o, SELECTOR(n), a, b)
#define SEND_3(r, o, n, a, b, c)                                                                   \
    SEND_AS(r, o, n, id, SEL, __typeof__(a), __typeof__(b), __typeof__(c))(o, SELECTOR(n), a, b, c)
#define SEND_4(r, o, n, a, b, c, d)                                                                \
    SEND_AS(r, o, n, id, SEL, __typeof__(a), __typeof__(b), __typeof__(c), __typeof__(d))          \
    (o, SELECTOR(n), a, b, c, d)

#define RESPONDS(object, name) objc_responds(object, SELECTOR(name))

/* All of these accept NULL. */
bool objc_responds(id object, SEL selector);
id objc_class_named(const char *name); /* as a receiver; NULL if this system lacks the class */
id objc_make(const char *class_name);  /* +1; NULL likewise */
id objc_hold(id object);               /* retains it, and returns it */
void objc_drop(id object);             /* releases it */
id objc_copy(id object);               /* +1 */
id objc_string(const char *text);      /* an NSString, +1 */
const char *objc_text(id string);      /* "" for NULL; lasts as long as the string and the pool */
const char *objc_error_text(id error); /* of an NSError, likewise */

/* An autorelease pool. Any thread of ours needs one around its messages. */
void *objc_pool_open(void);
void objc_pool_close(void *pool);

/* ---- Blocks ---- */

/* A block is a struct that begins with this header. What follows it is copied byte for byte, and
 * is neither retained nor released:
 *
 *     struct done { struct block block; int tag; };
 *     static void on_done(struct done *done, id buffer) { ... }
 *     struct done done = {BLOCK(struct done, on_done), 7};
 *     SEND(void, buffer, "addCompletedHandler:", &done);
 */
struct block {
    void *isa;
    int flags, reserved;
    void (*invoke)(void);
    const struct block_descriptor *descriptor;
};

struct block_descriptor {
    unsigned long reserved, size;
};

#ifdef __APPLE__
#include <Block.h>
#else
extern void *_NSConcreteStackBlock[32];
void *_Block_copy(const void *block);
void _Block_release(const void *block);
#endif

#define BLOCK(type, function)                                                                      \
    __extension__({                                                                                \
        static const struct block_descriptor descriptor_ = {0, sizeof(type)};                      \
        (struct block){_NSConcreteStackBlock, 0, 0, (void (*)(void))(function), &descriptor_};     \
    })

#endif
