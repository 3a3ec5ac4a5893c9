#include "clients/metal/compiles.h"

#include "clients/metal/hook.h"
#include "clients/metal/patch.h"
#include "clients/metal/series.h"

struct compile compile_begin(const char *(*adopt)(void *, id), void *subject)
{
    if (!subject)
        return (struct compile){0};
    return (struct compile){adopt, subject, frames_current(), metal_now_ns()};
}

id compile_end(struct compile compile, id made)
{
    if (!compile.subject)
        return made;
    int64_t duration_ns = metal_now_ns() - compile.start_ns;
    metal_own_begin();
    void *pool = objc_pool_open();
    const char *name = compile.adopt(compile.subject, made);
    if (name) {
        struct gear_series_options series = {
            .name = name, .kind = GEAR_COMPILE, .track = "compiler"};
        session_span(steer_session(), series_of(&series), compile.stamp, compile.start_ns,
                     duration_ns);
    }
    objc_pool_close(pool);
    metal_own_end();
    return made;
}

/* Metal may call a handler before it returns, and what the app does there is still the app's. */
static void on_made(struct compile_handler *handler, id made, id error)
{
    struct block *theirs = handler->theirs;
    compile_end(handler->compile, made);
    struct call outer = patch_suspend();
    ((void (*)(void *, id, id))theirs->invoke)(theirs, made, error);
    patch_leave(&outer);
    _Block_release(theirs);
}

static void on_reflected(struct compile_handler *handler, id made, id reflection, id error)
{
    struct block *theirs = handler->theirs;
    compile_end(handler->compile, made);
    struct call outer = patch_suspend();
    ((void (*)(void *, id, id, id))theirs->invoke)(theirs, made, reflection, error);
    patch_leave(&outer);
    _Block_release(theirs);
}

static void *wrap(struct compile_handler handler, struct compile_handler *storage)
{
    void *copy = handler.compile.subject && handler.theirs ? _Block_copy(handler.theirs) : NULL;
    if (!copy) {
        compile_end(handler.compile, NULL);
        return handler.theirs;
    }
    *storage = handler;
    storage->theirs = copy;
    return storage;
}

void *compile_then(struct compile compile, void *theirs, struct compile_handler *storage)
{
    struct block block = BLOCK(struct compile_handler, on_made);
    return wrap((struct compile_handler){block, compile, theirs}, storage);
}

void *compile_then_reflect(struct compile compile, void *theirs, struct compile_handler *storage)
{
    struct block block = BLOCK(struct compile_handler, on_reflected);
    return wrap((struct compile_handler){block, compile, theirs}, storage);
}
