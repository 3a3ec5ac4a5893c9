/* NSObject: reference counts, autorelease pools, and the checks on both. */
#include <Block.h>
#include <objc/message.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/metal/mock/gpu.h"

enum {
    ZOMBIES = 4096
};

/* Lies before each object, since a constant string has no room for it inside. */
struct header {
    atomic_long references, pins;
};

struct pooled {
    struct pooled *below;
    id object; /* nil marks the start of a pool */
};

/* The sanitizers cannot see into the runtime, which reads an object first. So a released object
 * stays for a while as a zombie, on which every selector is unknown. */
static struct {
    struct header *zombies[ZOMBIES];
    atomic_ulong released, made;
    Class zombie;
} heap;

static _Thread_local struct pooled *pool_top;

__attribute__((objc_root_class))
@interface MockZombie {
    Class ownClass;
}
@end

@implementation MockZombie
@end

void mock_abort(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("mock Metal: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

static IMP refuse_selector(id object, SEL selector)
{
    const char *name = sel_getName(selector);
    REQUIRE(object_getClass(object) != heap.zombie, "%s sent to a released object", name);
    mock_abort("unrecognized selector %s sent to %s", name, object_getClassName(object));
}

static struct header *header_of(id object)
{
    return (struct header *)(void *)object - 1;
}

void mock_pin(id object, int change)
{
    header_of(object)->pins += change;
}

id mock_expect(id object, const char *class_name)
{
    Class level = object_getClass(object);
    while (level && strcmp(class_getName(level), class_name) != 0)
        level = class_getSuperclass(level);
    REQUIRE(level, "expected %s, but got %s", class_name, object_getClassName(object));
    return object;
}

__attribute__((destructor)) static void write_census(void)
{
    const char *path = getenv("MOCK_METAL_CENSUS");
    FILE *file = path ? fopen(path, "w") : NULL;
    if (!file)
        return;
    fprintf(file, "%lu\n", heap.made - heap.released);
    fclose(file);
}

static struct pooled *pool_add(id object)
{
    struct pooled *entry = malloc(sizeof *entry);
    *entry = (struct pooled){pool_top, object};
    return pool_top = entry;
}

void *objc_autoreleasePoolPush(void)
{
    return pool_add(nil);
}

void objc_autoreleasePoolPop(void *token)
{
    for (bool done = false; !done;) {
        struct pooled *entry = pool_top;
        REQUIRE(entry, "popped an autorelease pool that this thread does not have");
        done = entry == token;
        id object = entry->object;
        pool_top = entry->below;
        free(entry);
        [object release];
    }
}

@implementation NSObject
+ (void)load
{
    __objc_msg_forward2 = refuse_selector;
}

+ (void)initialize
{
    if (!heap.zombie)
        heap.zombie = objc_getClass("MockZombie");
}

+ (id)alloc
{
    struct header *header = calloc(1, sizeof *header + class_getInstanceSize(self));
    header->references = 1;
    heap.made++;
    NSObject *object = (void *)(header + 1);
    object->ownClass = self;
    return object;
}

+ (id)new
{
    return [[self alloc] init];
}

+ (Class)class
{
    return self;
}

- (id)init
{
    return self;
}

- (void)dealloc
{
    memset((void *)self, 0, class_getInstanceSize(ownClass)); /* or it would hide what it leaked */
    ownClass = heap.zombie;
    struct header **grave = &heap.zombies[heap.released++ % ZOMBIES];
    free(__atomic_exchange_n(grave, header_of(self), __ATOMIC_ACQ_REL));
}

- (id)retain
{
    REQUIRE(header_of(self)->references++ > 0, "retained a %s in its dealloc",
            class_getName(ownClass));
    return self;
}

- (void)release
{
    if (--header_of(self)->references > 0)
        return;
    REQUIRE(!header_of(self)->pins, "released a %s that the GPU still needs",
            class_getName(ownClass));
    [self dealloc];
}

- (id)autorelease
{
    REQUIRE(pool_top, "autoreleased a %s with no pool in place", class_getName(ownClass));
    pool_add(self);
    return self;
}

- (NSUInteger)retainCount
{
    return (NSUInteger)header_of(self)->references;
}

- (BOOL)isEqual:(id)other
{
    return self == other;
}

- (Class)class
{
    return ownClass;
}

- (BOOL)isKindOfClass:(Class)ancestor
{
    Class level = ownClass;
    while (level && level != ancestor)
        level = class_getSuperclass(level);
    return level != Nil;
}

- (BOOL)respondsToSelector:(SEL)selector
{
    return class_respondsToSelector(ownClass, selector);
}

/* The runtime's setter for a `copy` property sends this. */
- (id)copyWithZone:(void *)zone
{
    return [(id)self copy];
}
@end

@implementation NSAutoreleasePool
- (id)init
{
    token = objc_autoreleasePoolPush();
    return self;
}

- (void)drain
{
    [self release];
}

- (void)dealloc
{
    objc_autoreleasePoolPop(token);
    [super dealloc];
}
@end

/* Debian's blocks runtime does not retain what a block captures, so these two replace its own. */
enum {
    CAPTURED_OBJECT = 3,
    CAPTURED_BLOCK = 7
};
void _Block_object_assign(void *slot, const void *captured, int kind);
void _Block_object_dispose(const void *captured, int kind);

void _Block_object_assign(void *slot, const void *captured, int kind)
{
    REQUIRE(kind == CAPTURED_OBJECT || kind == CAPTURED_BLOCK, "__block is not supported");
    *(void **)slot = kind == CAPTURED_BLOCK ? _Block_copy(captured) : [(id)captured retain];
}

void _Block_object_dispose(const void *captured, int kind)
{
    if (kind == CAPTURED_BLOCK)
        _Block_release(captured);
    else
        [(id)captured release];
}
