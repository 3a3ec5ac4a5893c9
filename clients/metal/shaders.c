#include "clients/metal/shaders.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/lib/keys.h"
#include "clients/metal/hook.h"
#include "common/model.h"

#ifdef __APPLE__
#include <dispatch/dispatch.h>
#define HAS_DISPATCH true
#else
__attribute__((weak, visibility("default"))) void *
dispatch_data_create_map(void *data, const void **bytes, size_t *size);
__attribute__((weak, visibility("default"))) void dispatch_release(void *object);
#define HAS_DISPATCH (dispatch_data_create_map != NULL)
#endif

const struct library *library_unknown(void)
{
    static const struct library UNKNOWN = {.hash = ""};
    return &UNKNOWN;
}

/* Compile options change the code as much as the source does, yet cannot be hashed in general.
 * Macros are what apps vary, and a dictionary describes itself in order of key. */
static uint64_t hash_macros(id options)
{
    id macros =
        RESPONDS(options, "preprocessorMacros") ? SEND(id, options, "preprocessorMacros") : NULL;
    if (!SEND(ns_uint, macros, "count"))
        return 0;
    const char *text = objc_text(SEND(id, macros, "description"));
    return keys_hash(text, strlen(text));
}

static const struct library *add_library(const uint64_t key[static 2], const char *source,
                                         id options)
{
    if (atomic_load(&metal.sources.count) >= MODEL_MAX_SHADERS)
        return NULL;
    char *copy = source ? strdup(source) : NULL;
    struct library library = {.source = copy, .options = objc_copy(options)};
    snprintf(library.hash, sizeof library.hash, "%016" PRIx64, key[0]);
    const struct library *kept =
        interned_add(&metal.sources, key, 2 * sizeof *key, &library, sizeof library);
    if (kept && kept->source == copy && kept->options == library.options)
        return kept;
    free(copy);
    objc_drop(library.options);
    return kept;
}

/* A twin must be compiled with its original's options, so each set of them has its own record. */
static const struct library *library_of(uint64_t hash, const char *source, id options)
{
    for (uint64_t key[] = {hash, 0};; key[1]++) {
        const struct library *kept = interned_find(&metal.sources, key, sizeof key);
        if (!kept)
            return (kept = add_library(key, source, options)) ? kept : library_unknown();
        if (kept->options == options || SEND(BOOL, kept->options, "isEqual:", options))
            return kept;
    }
}

const struct library *library_of_source(const char *source, id options)
{
    return library_of(keys_hash(source, strlen(source)) ^ hash_macros(options), source, options);
}

const struct library *library_of_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return library_unknown();
    struct stat status;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    if (bytes == MAP_FAILED)
        return library_unknown();
    uint64_t hash = keys_hash(bytes, size);
    munmap(bytes, size);
    return library_of(hash, NULL, NULL);
}

const struct library *library_of_data(void *dispatch_data)
{
    const void *bytes = NULL;
    size_t size = 0;
    __auto_type map = HAS_DISPATCH && dispatch_data
                          ? dispatch_data_create_map(dispatch_data, &bytes, &size)
                          : NULL;
    if (!map)
        return library_unknown();
    uint64_t hash = keys_hash(bytes, size);
    dispatch_release(map);
    return library_of(hash, NULL, NULL);
}

const struct shader *shader_of(const struct library *library, const char *function)
{
    size_t size = strlen(function);
    uint64_t key[] = {(uintptr_t)library, keys_hash(function, size)};
    const struct shader *kept = interned_find(&metal.shaders, key, sizeof key);
    if (kept || !size || atomic_load(&metal.shaders.count) >= MODEL_MAX_SHADERS)
        return kept;
    /* Both texts in one piece. They are not labels: a swap needs them exactly. */
    size_t name_size = size + sizeof library->hash + 1;
    char *texts = malloc(size + 1 + name_size);
    if (!texts)
        return NULL;
    memcpy(texts, function, size + 1);
    snprintf(texts + size + 1, name_size, *library->hash ? "%s@%.8s" : "%s", function,
             library->hash);
    struct shader shader = {texts, texts + size + 1, library};
    kept = interned_add(&metal.shaders, key, sizeof key, &shader, sizeof shader);
    if (!kept || kept->function != texts)
        free(texts);
    return kept;
}
