#include "clients/metal/libraries.h"

#include <stdio.h>
#include <stdlib.h>

#include "clients/metal/compiles.h"
#include "clients/metal/hook.h"
#include "clients/metal/names.h"
#include "clients/metal/patch.h"
#include "clients/metal/shaders.h"

/* ---- Functions ---- */

struct function function_describe(id function)
{
    if (!function)
        return (struct function){0};
    const struct function *known = registry_get(&metal.functions, function);
    if (known)
        return (struct function){.shader = known->shader,
                                 .constants = objc_hold(known->constants),
                                 .descriptor = objc_hold(known->descriptor)};
    const char *name = objc_text(SEND(id, function, "name"));
    return (struct function){.shader = shader_of(library_unknown(), name), .is_unseen = true};
}

void function_release(const struct function *function)
{
    objc_drop(function->constants);
    objc_drop(function->descriptor);
}

static void free_function(struct function *function)
{
    if (function)
        function_release(function);
    free(function);
}

static void dealloc_function(id self, SEL selector)
{
    ENTER(self, dealloc_function);
    free_function(registry_take(&metal.functions, self));
    ORIGINAL(dealloc_function)(self, selector);
}

static const struct patch FUNCTION_PATCHES[] = {PATCH("dealloc", dealloc_function), {0}};

static const char *adopt_function(void *subject, id made)
{
    struct function *function = subject;
    const struct shader *shader = function->shader;
    if (!patch_class(object_getClass(made), FUNCTION_PATCHES) ||
        !registry_add(&metal.functions, made, function)) {
        free_function(function);
        return NULL;
    }
    char name[NAMES_MAX_BYTES + 1];
    snprintf(name, sizeof name, "function %s", shader ? shader->function : "");
    return name_of(name);
}

/* Without constants nothing is compiled. */
static const char *adopt_plain_function(void *subject, id made)
{
    adopt_function(subject, made);
    return NULL;
}

static struct compile begin_function(const struct call *call, id self, id name, id constants,
                                     id descriptor)
{
    const struct library *library = call->from_app ? registry_get(&metal.libraries, self) : NULL;
    struct function *function = library ? calloc(1, sizeof *function) : NULL;
    if (!function)
        return (struct compile){0};
    void *pool = objc_pool_open();
    function->shader = shader_of(library, objc_text(name ? name : SEND(id, descriptor, "name")));
    if (steer_may_swap()) {
        function->constants = objc_copy(constants);
        function->descriptor = objc_copy(descriptor);
    }
    objc_pool_close(pool);
    return compile_begin(constants || descriptor ? adopt_function : adopt_plain_function, function);
}

static id named(id self, SEL selector, id name)
{
    ENTER(self, named);
    struct compile compile = begin_function(&call, self, name, NULL, NULL);
    return compile_end(compile, ORIGINAL(named)(self, selector, name));
}

static id specialised(id self, SEL selector, id name, id constants, id *error)
{
    ENTER(self, specialised);
    struct compile compile = begin_function(&call, self, name, constants, NULL);
    return compile_end(compile, ORIGINAL(specialised)(self, selector, name, constants, error));
}

static void specialised_later(id self, SEL selector, id name, id constants, void *handler)
{
    ENTER(self, specialised_later);
    struct compile_handler ours;
    handler = compile_then(begin_function(&call, self, name, constants, NULL), handler, &ours);
    ORIGINAL(specialised_later)(self, selector, name, constants, handler);
}

static id described(id self, SEL selector, id descriptor, id *error)
{
    ENTER(self, described);
    struct compile compile = begin_function(&call, self, NULL, NULL, descriptor);
    return compile_end(compile, ORIGINAL(described)(self, selector, descriptor, error));
}

static void described_later(id self, SEL selector, id descriptor, void *handler)
{
    ENTER(self, described_later);
    struct compile_handler ours;
    handler = compile_then(begin_function(&call, self, NULL, NULL, descriptor), handler, &ours);
    ORIGINAL(described_later)(self, selector, descriptor, handler);
}

/* ---- Libraries ---- */

static void dealloc_library(id self, SEL selector)
{
    ENTER(self, dealloc_library);
    registry_take(&metal.libraries, self);
    ORIGINAL(dealloc_library)(self, selector);
}

static const struct patch LIBRARY_PATCHES[] = {
    PATCH("dealloc", dealloc_library),
    PATCH("newFunctionWithName:", named),
    PATCH("newFunctionWithName:constantValues:error:", specialised),
    PATCH("newFunctionWithName:constantValues:completionHandler:", specialised_later),
    PATCH("newFunctionWithDescriptor:error:", described),
    PATCH("newFunctionWithDescriptor:completionHandler:", described_later),
    {0},
};

static bool watch_library(id made, const struct library *library)
{
    return patch_class(object_getClass(made), LIBRARY_PATCHES) &&
           registry_add(&metal.libraries, made, (void *)library);
}

static const char *adopt_library(void *subject, id made)
{
    return watch_library(made, subject) ? "library from source" : NULL;
}

static struct compile begin_library(const struct call *call, id device, id source, id options)
{
    if (!call->from_app || !hook_use_device(device))
        return (struct compile){0};
    void *pool = objc_pool_open();
    const struct library *library = library_of_source(objc_text(source), options);
    objc_pool_close(pool);
    return compile_begin(adopt_library, (void *)library);
}

static id from_source(id self, SEL selector, id source, id options, id *error)
{
    ENTER(self, from_source);
    struct compile compile = begin_library(&call, self, source, options);
    return compile_end(compile, ORIGINAL(from_source)(self, selector, source, options, error));
}

static void from_source_later(id self, SEL selector, id source, id options, void *handler)
{
    ENTER(self, from_source_later);
    struct compile_handler ours;
    handler = compile_then(begin_library(&call, self, source, options), handler, &ours);
    ORIGINAL(from_source_later)(self, selector, source, options, handler);
}

/* A library that was compiled ahead of time is known by the hash of its bytes. */
static id loaded(const struct call *call, id device, id made,
                 const struct library *(*identify)(id origin), id origin)
{
    if (made && call->from_app && hook_use_device(device)) {
        void *pool = objc_pool_open();
        watch_library(made, identify(origin));
        objc_pool_close(pool);
    }
    return made;
}

static const struct library *identify_data(id data)
{
    return library_of_data(data);
}

static const struct library *identify_file(id path)
{
    return library_of_file(objc_text(path));
}

static const struct library *identify_url(id url)
{
    return identify_file(SEND(id, url, "path"));
}

static const struct library *identify_bundle(id bundle)
{
    id type = objc_class_named("NSBundle");
    id holder = bundle ? bundle : SEND(id, type, "mainBundle");
    id name = objc_string("default"), extension = objc_string("metallib");
    id path = SEND(id, holder, "pathForResource:ofType:", name, extension);
    objc_drop(name);
    objc_drop(extension);
    return identify_file(path);
}

#define LOADER(name, identify)                                                                     \
    static id name(id self, SEL selector, id origin, id *error)                                    \
    {                                                                                              \
        ENTER(self, name);                                                                         \
        id made = ORIGINAL(name)(self, selector, origin, error);                                   \
        return loaded(&call, self, made, identify, origin);                                        \
    }

LOADER(from_data, identify_data)
LOADER(from_file, identify_file)
LOADER(from_url, identify_url)
LOADER(from_bundle, identify_bundle)

static id from_main_bundle(id self, SEL selector)
{
    ENTER(self, from_main_bundle);
    return loaded(&call, self, ORIGINAL(from_main_bundle)(self, selector), identify_bundle, NULL);
}

static const struct patch DEVICE_PATCHES[] = {
    PATCH("newLibraryWithSource:options:error:", from_source),
    PATCH("newLibraryWithSource:options:completionHandler:", from_source_later),
    PATCH("newLibraryWithData:error:", from_data),
    PATCH("newLibraryWithFile:error:", from_file),
    PATCH("newLibraryWithURL:error:", from_url),
    PATCH("newDefaultLibraryWithBundle:error:", from_bundle),
    PATCH("newDefaultLibrary", from_main_bundle),
    {0},
};

void libraries_watch_device(id device)
{
    patch_class(object_getClass(device), DEVICE_PATCHES);
}
