/* injection: puts a hook into a program, through the dynamic loader or as a Vulkan layer. */
#ifndef GEAR_INJECTION_H
#define GEAR_INJECTION_H
#include "clients/cli/launch/environment.h"

/* How this system preloads a library. */
struct injection_method {
    const char *variable;
    const char *separators; /* which a path in that variable cannot hold */
    const char *own_hook;   /* the file beside our program; NULL where the Vulkan layer is ours */
    const char *obstacles;  /* why a hook may never be loaded, and the remedies */
};

const struct injection_method *injection_method(void);

enum hook_kind {
    HOOK_NONE,
    HOOK_PRELOADED,
    HOOK_LAYER,
    HOOK_MISSING_LAYER, /* as HOOK_NONE, but the user did not ask for that */
};

/* Zero is none. */
struct hook {
    enum hook_kind kind;
    struct buffer library;     /* its absolute path */
    struct buffer data_folder; /* a layer's, under which the Vulkan loader finds the manifest */
};

/* `wanted` is a library's path, "none", or NULL for this system's own hook. Free *out even after a
 * failure. */
bool injection_find_hook(const char *wanted, struct hook *out, struct error *err);
void injection_free(struct hook *hook);

/* A NULL hook is none. A library comes after the user's own: a sanitizer's must be first. */
void injection_add(struct environment *environment, const struct hook *hook);

/* Sentences on why the hook may never have reached a program, or "" if none was wanted. */
const char *injection_obstacles(const struct hook *hook);

#endif
