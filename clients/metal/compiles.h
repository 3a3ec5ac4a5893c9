/* compiles: follows the making of a library, a function or a pipeline, whether the app waits for
 * it or gives a handler, and records the time that it took. Any thread. */
#ifndef GEAR_METAL_COMPILES_H
#define GEAR_METAL_COMPILES_H
#include "clients/hook/session.h"
#include "clients/metal/objc.h"

/* Zero is a compile that is not followed. */
struct compile {
    /* Takes `subject`, and ties it to `made`, which is NULL after a failure. Returns the name of
     * the span, from names.h, or NULL for none. */
    const char *(*adopt)(void *subject, id made);
    void *subject;
    struct stamp stamp;
    int64_t start_ns;
};

/* Not followed if `subject` is NULL. */
struct compile compile_begin(const char *(*adopt)(void *, id), void *subject);
id compile_end(struct compile compile, id made); /* returns `made` */

/* A block that ends the compile and then calls the app's. */
struct compile_handler {
    struct block block;
    struct compile compile;
    struct block *theirs;
};

/* Both return the handler to give to Metal: `storage`, or `theirs` if there is nothing to follow.
 * The first is for (object, error), the second for (object, reflection, error). */
void *compile_then(struct compile compile, void *theirs, struct compile_handler *storage);
void *compile_then_reflect(struct compile compile, void *theirs, struct compile_handler *storage);

#endif
