/* patch: replaces methods of classes that are known only at run time. Any thread. */
#ifndef GEAR_METAL_PATCH_H
#define GEAR_METAL_PATCH_H
#include "clients/metal/objc.h"

typedef void (*any_function)(void);

/* Originals are found by their replacement, not by selector, because another tool may move a
 * method to a selector of its own. So one replacement serves one selector. */
struct patch {
    const char *selector;
    any_function replacement;
};
#define PATCH(selector, replacement)                                                               \
    {                                                                                              \
        selector, (any_function)(replacement)                                                      \
    }

/* Applies a static list, which ends with {0}, once to a class. Methods that the class lacks are
 * skipped, and its superclasses are left alone. False for NULL, or when out of memory. */
bool patch_class(Class type, const struct patch *patches);

/* The innermost replaced method that a thread is in. */
struct nesting {
    unsigned depth;
    id self;
    any_function replacement;
    Class level; /* the class whose original is running */
};

struct call {
    any_function original;
    bool from_app; /* else it comes from a wrapper, from the driver or from us */
    struct nesting outer;
};

/* Opens each replacement. It declares `call`, which ends with the function. */
#define ENTER(self, replacement)                                                                   \
    __attribute__((cleanup(patch_leave))) struct call call =                                       \
        patch_enter(self, (any_function)(replacement))
#define ORIGINAL(replacement) ((__typeof__(&(replacement)))call.original)

struct call patch_enter(id self, any_function replacement);
void patch_leave(const struct call *call);

/* Until patch_leave, calls count as the app's again: for running a handler of its own. */
struct call patch_suspend(void);

bool patch_is_nested(void);

#endif
