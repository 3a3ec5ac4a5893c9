#include "clients/metal/patch.h"

#include "clients/metal/hook.h"

/* It holds no pointer into the stack, so an exception that skips patch_leave does no harm. */
static _Thread_local struct nesting nesting;

/* Both a list that has been applied and a replacement are keyed so. */
struct patch_key {
    Class type;
    uintptr_t what;
};

static const any_function *find(Class type, uintptr_t what)
{
    return interned_find(&metal.patches, &(struct patch_key){type, what}, sizeof(struct patch_key));
}

static bool note(Class type, uintptr_t what, any_function original)
{
    struct patch_key key = {type, what};
    return interned_add(&metal.patches, &key, sizeof key, &original, sizeof original) != NULL;
}

static bool apply(Class type, const struct patch *patch)
{
    SEL selector = sel_registerName(patch->selector);
    Method method = class_getInstanceMethod(type, selector);
    any_function original = method ? (any_function)method_getImplementation(method) : NULL;
    if (!original || original == patch->replacement)
        return true;
    /* Noted first, since another thread may call the replacement at once. */
    if (!note(type, (uintptr_t)patch->replacement, original))
        return false;
    /* Adding fails if the method is the class's own. Setting would change an inherited one. */
    if (!class_addMethod(type, selector, (IMP)patch->replacement, method_getTypeEncoding(method)))
        method_setImplementation(method, (IMP)patch->replacement);
    return true;
}

bool patch_class(Class type, const struct patch *patches)
{
    if (!type || find(type, (uintptr_t)patches))
        return type != NULL;
    bool ok = true;
    pthread_mutex_lock(&metal.patch_lock);
    if (!find(type, (uintptr_t)patches)) {
        for (const struct patch *patch = patches; ok && patch->selector; patch++)
            ok = apply(type, patch);
        ok = ok && note(type, (uintptr_t)patches, NULL);
    }
    pthread_mutex_unlock(&metal.patch_lock);
    return ok;
}

static any_function find_original(Class from, any_function replacement)
{
    for (Class type = from; type; type = class_getSuperclass(type)) {
        const any_function *original = find(type, (uintptr_t)replacement);
        if (original) {
            nesting.level = type;
            return *original;
        }
    }
    return NULL;
}

struct call patch_enter(id self, any_function replacement)
{
    struct call call = {.from_app = nesting.depth == 0, .outer = nesting};
    nesting = (struct nesting){call.outer.depth + 1, self, replacement, NULL};
    /* An original that calls super, in a class that is patched too, arrives here again. */
    if (call.outer.self == self && call.outer.replacement == replacement)
        call.original = find_original(class_getSuperclass(call.outer.level), replacement);
    if (!call.original)
        call.original = find_original(object_getClass(self), replacement);
    return call;
}

void patch_leave(const struct call *call)
{
    nesting = call->outer;
}

struct call patch_suspend(void)
{
    struct call call = {.outer = nesting};
    nesting = (struct nesting){0};
    return call;
}

bool patch_is_nested(void)
{
    return nesting.depth > 0;
}

void metal_own_begin(void)
{
    nesting.depth++;
}

void metal_own_end(void)
{
    nesting.depth--;
}
