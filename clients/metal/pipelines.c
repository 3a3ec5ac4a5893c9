#include "clients/metal/pipelines.h"

#include <stdlib.h>

#include "clients/metal/compiles.h"
#include "clients/metal/hook.h"
#include "clients/metal/libraries.h"
#include "clients/metal/names.h"
#include "clients/metal/patch.h"
#include "common/buffer.h"

static const struct {
    const char *getter, *setter;
} STAGES[][PIPELINE_MAX_FUNCTIONS] = {
    [PIPELINE_RENDER] = {{"vertexFunction", "setVertexFunction:"},
                         {"fragmentFunction", "setFragmentFunction:"}},
    [PIPELINE_COMPUTE] = {{"computeFunction", "setComputeFunction:"}},
    [PIPELINE_TILE] = {{"tileFunction", "setTileFunction:"}},
    [PIPELINE_MESH] = {{"objectFunction", "setObjectFunction:"},
                       {"meshFunction", "setMeshFunction:"},
                       {"fragmentFunction", "setFragmentFunction:"}},
};

const char *pipeline_getter(enum pipeline_kind kind, size_t index)
{
    return index < PIPELINE_MAX_FUNCTIONS ? STAGES[kind][index].getter : NULL;
}

const char *pipeline_setter(enum pipeline_kind kind, size_t index)
{
    return index < PIPELINE_MAX_FUNCTIONS ? STAGES[kind][index].setter : NULL;
}

struct pipeline *pipeline_hold(struct pipeline *pipeline)
{
    atomic_fetch_add(&pipeline->holds, 1);
    return pipeline;
}

void pipeline_drop(struct pipeline *pipeline)
{
    if (!pipeline || atomic_fetch_sub(&pipeline->holds, 1) != 1)
        return;
    for (size_t i = 0; i < PIPELINE_MAX_FUNCTIONS; i++)
        function_release(&pipeline->functions[i]);
    objc_drop(pipeline->descriptor);
    free(pipeline);
}

struct pipeline *pipeline_find(id state)
{
    return registry_get(&metal.pipelines, state);
}

static void dealloc(id self, SEL selector)
{
    ENTER(self, dealloc);
    struct pipeline *pipeline = registry_take(&metal.pipelines, self);
    if (pipeline) {
        void *pool = objc_pool_open();
        steer_forget(pipeline);
        pipeline_drop(pipeline);
        objc_pool_close(pool);
    }
    ORIGINAL(dealloc)(self, selector);
}

static const struct patch STATE_PATCHES[] = {PATCH("dealloc", dealloc), {0}};

static const char *name_compile(const struct pipeline *pipeline)
{
    struct buffer text = {0};
    buffer_print(&text, "pipeline");
    for (size_t i = 0, named = 0; i < PIPELINE_MAX_FUNCTIONS; i++) {
        const struct shader *shader = pipeline->functions[i].shader;
        if (shader)
            buffer_print(&text, named++ ? " + %s" : " %s", shader->function);
    }
    const char *name = name_of(buffer_text(&text));
    buffer_free(&text);
    return name;
}

/* A state that has a record already came from Metal's cache, or from the waiting form of the same
 * call, which the driver ran on a thread of its own. */
static const char *adopt(void *subject, id made)
{
    struct pipeline *pipeline = subject;
    if (!patch_class(object_getClass(made), STATE_PATCHES) ||
        !registry_add(&metal.pipelines, made, pipeline)) {
        pipeline_drop(pipeline);
        return NULL;
    }
    steer_pipeline(pipeline);
    return name_compile(pipeline);
}

static id function_in(id descriptor, const char *getter)
{
    SEL selector = sel_registerName(getter);
    return ((id(*)(id, SEL))OBJC_IMP(descriptor, selector))(descriptor, selector);
}

/* What a pipeline is made from. */
enum origin {
    FROM_DESCRIPTOR,
    FROM_FUNCTION
};

/* The app may change its descriptor as soon as the call returns, so it is read now. */
static struct compile begin(const struct call *call, id device, enum pipeline_kind kind,
                            enum origin origin, id from)
{
    bool is_followed = call->from_app && from && hook_use_device(device);
    struct pipeline *pipeline = is_followed ? calloc(1, sizeof *pipeline) : NULL;
    if (!pipeline)
        return (struct compile){0};
    *pipeline = (struct pipeline){.kind = kind, .device = device, .holds = 1};
    void *pool = objc_pool_open();
    for (size_t i = 0; pipeline_getter(kind, i); i++)
        pipeline->functions[i] = function_describe(
            origin == FROM_FUNCTION ? from : function_in(from, pipeline_getter(kind, i)));
    if (origin == FROM_DESCRIPTOR && steer_may_swap())
        pipeline->descriptor = objc_copy(from);
    objc_pool_close(pool);
    return compile_begin(adopt, pipeline);
}

/* ---- A device's methods, which come with four endings ---- */

#define WAITING(name, kind, origin)                                                                \
    static id name(id self, SEL selector, id from, id *error)                                      \
    {                                                                                              \
        ENTER(self, name);                                                                         \
        struct compile compile = begin(&call, self, kind, origin, from);                           \
        return compile_end(compile, ORIGINAL(name)(self, selector, from, error));                  \
    }

#define WAITING_OPTIONS(name, kind, origin)                                                        \
    static id name(id self, SEL selector, id from, ns_uint options, id *reflection, id *error)     \
    {                                                                                              \
        ENTER(self, name);                                                                         \
        struct compile compile = begin(&call, self, kind, origin, from);                           \
        id made = ORIGINAL(name)(self, selector, from, options, reflection, error);                \
        return compile_end(compile, made);                                                         \
    }

#define LATER(name, kind, origin)                                                                  \
    static void name(id self, SEL selector, id from, void *handler)                                \
    {                                                                                              \
        ENTER(self, name);                                                                         \
        struct compile_handler ours;                                                               \
        handler = compile_then(begin(&call, self, kind, origin, from), handler, &ours);            \
        ORIGINAL(name)(self, selector, from, handler);                                             \
    }

#define LATER_OPTIONS(name, kind, origin)                                                          \
    static void name(id self, SEL selector, id from, ns_uint options, void *handler)               \
    {                                                                                              \
        ENTER(self, name);                                                                         \
        struct compile_handler ours;                                                               \
        handler = compile_then_reflect(begin(&call, self, kind, origin, from), handler, &ours);    \
        ORIGINAL(name)(self, selector, from, options, handler);                                    \
    }

WAITING(render, PIPELINE_RENDER, FROM_DESCRIPTOR)
WAITING_OPTIONS(render_options, PIPELINE_RENDER, FROM_DESCRIPTOR)
LATER(render_later, PIPELINE_RENDER, FROM_DESCRIPTOR)
LATER_OPTIONS(render_options_later, PIPELINE_RENDER, FROM_DESCRIPTOR)
WAITING_OPTIONS(tile, PIPELINE_TILE, FROM_DESCRIPTOR)
LATER_OPTIONS(tile_later, PIPELINE_TILE, FROM_DESCRIPTOR)
WAITING_OPTIONS(mesh, PIPELINE_MESH, FROM_DESCRIPTOR)
LATER_OPTIONS(mesh_later, PIPELINE_MESH, FROM_DESCRIPTOR)
WAITING_OPTIONS(compute, PIPELINE_COMPUTE, FROM_DESCRIPTOR)
LATER_OPTIONS(compute_later, PIPELINE_COMPUTE, FROM_DESCRIPTOR)
WAITING(kernel, PIPELINE_COMPUTE, FROM_FUNCTION)
WAITING_OPTIONS(kernel_options, PIPELINE_COMPUTE, FROM_FUNCTION)
LATER(kernel_later, PIPELINE_COMPUTE, FROM_FUNCTION)
LATER_OPTIONS(kernel_options_later, PIPELINE_COMPUTE, FROM_FUNCTION)

static const struct patch DEVICE_PATCHES[] = {
    PATCH("newRenderPipelineStateWithDescriptor:error:", render),
    PATCH("newRenderPipelineStateWithDescriptor:options:reflection:error:", render_options),
    PATCH("newRenderPipelineStateWithDescriptor:completionHandler:", render_later),
    PATCH("newRenderPipelineStateWithDescriptor:options:completionHandler:", render_options_later),
    PATCH("newRenderPipelineStateWithTileDescriptor:options:reflection:error:", tile),
    PATCH("newRenderPipelineStateWithTileDescriptor:options:completionHandler:", tile_later),
    PATCH("newRenderPipelineStateWithMeshDescriptor:options:reflection:error:", mesh),
    PATCH("newRenderPipelineStateWithMeshDescriptor:options:completionHandler:", mesh_later),
    PATCH("newComputePipelineStateWithDescriptor:options:reflection:error:", compute),
    PATCH("newComputePipelineStateWithDescriptor:options:completionHandler:", compute_later),
    PATCH("newComputePipelineStateWithFunction:error:", kernel),
    PATCH("newComputePipelineStateWithFunction:options:reflection:error:", kernel_options),
    PATCH("newComputePipelineStateWithFunction:completionHandler:", kernel_later),
    PATCH("newComputePipelineStateWithFunction:options:completionHandler:", kernel_options_later),
    {0},
};

void pipelines_watch_device(id device)
{
    patch_class(object_getClass(device), DEVICE_PATCHES);
}
