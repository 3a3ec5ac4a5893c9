/* injection: has the dynamic loader put a hook library into a program. */
#ifndef GEAR_INJECTION_H
#define GEAR_INJECTION_H
#include "clients/cli/launch/environment.h"

/* How this system does it. */
struct injection_method {
    const char *variable;
    const char *separators; /* which a path in that variable cannot hold */
    const char *own_hook;   /* the file beside our program; NULL where we have none */
    const char *obstacles;  /* why a hook may never be loaded, and the remedies */
};

const struct injection_method *injection_method(void);

/* `wanted` is a library's path, "none", or NULL for this system's own hook. Its absolute path goes
 * into `path`, which stays empty if there is nothing to inject. */
bool injection_find_hook(const char *wanted, struct buffer *path, struct error *err);

/* The hook comes after the user's own libraries: a sanitizer's must be first. */
void injection_add(struct environment *environment, const char *hook);

#endif
