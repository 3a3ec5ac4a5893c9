#include "clients/cli/launch/layer.h"

#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/child.h"

#define LIBRARY "libsamegear-vulkan.so"
#define MANIFEST "vulkan/implicit_layer.d/samegear.json"
#define ENABLE "SAMEGEAR_VULKAN"
#define DISABLE "SAMEGEAR_VULKAN_DISABLE"
#define FOLDERS "XDG_DATA_DIRS"
#define DEFAULT_FOLDERS "/usr/local/share:/usr/share"
#define SPIRV_MAGIC UINT32_C(0x07230203)

/* A build has share/ beside the library, and an installation two folders above it. */
static bool find_data_folder(const char *library, struct buffer *data_folder)
{
    static const char INSTALLED[] = "/libexec/samegear/" LIBRARY;
    const char *end = strstr(library, INSTALLED);
    int size = (int)((end ? end : strrchr(library, '/')) - library);
    char manifest[PATH_MAX + sizeof "/share/" MANIFEST];
    snprintf(manifest, sizeof manifest, "%.*s/share/" MANIFEST, size, library);
    buffer_print(data_folder, "%.*s/share", size, library);
    return access(manifest, R_OK) == 0;
}

bool layer_find(struct hook *out, struct error *err)
{
    char path[PATH_MAX];
    struct error ignored;
    out->kind = HOOK_MISSING_LAYER;
    if (!child_find_sibling(LIBRARY, path, sizeof path, &ignored))
        return true;
    buffer_print(&out->library, "%s", path);
    if (!find_data_folder(path, &out->data_folder))
        return true;
    if (out->library.failed || out->data_folder.failed)
        return error_memory(err);
    out->kind = HOOK_LAYER;
    return !strchr(out->data_folder.bytes, ':') ||
           error_input(err,
                       FOLDERS " cannot name %.300s, as its path holds \":\"; move samegear, or "
                               "give --hook none",
                       out->data_folder.bytes);
}

struct listed {
    bool ours, another; /* copy of the layer */
};

static struct listed find_listed(const char *list, const char *data_folder)
{
    struct listed listed = {0};
    for (size_t size; *list; list += size + (list[size] == ':')) {
        char manifest[PATH_MAX];
        size = strcspn(list, ":");
        size_t name_size = size - (size > 0 && list[size - 1] == '/');
        snprintf(manifest, sizeof manifest, "%.*s/" MANIFEST, (int)name_size, list);
        if (name_size == strlen(data_folder) && memcmp(list, data_folder, name_size) == 0)
            listed.ours = true;
        else if (access(manifest, R_OK) == 0)
            listed.another = true;
    }
    return listed;
}

/* The loader finds drivers through the same list, so its default must survive. Of two layers with
 * one name, some versions take the first and some the last. So ours then stands at both ends, in
 * two spellings, since a repeated folder is dropped. */
void layer_turn_on(struct environment *environment, const char *data_folder)
{
    const char *given = getenv(FOLDERS), *folders = given && *given ? given : DEFAULT_FOLDERS;
    struct listed listed = find_listed(folders, data_folder);
    environment_set(environment, ENABLE, "1");
    if (listed.ours && !listed.another)
        return;
    struct buffer list = {0};
    buffer_print(&list, "%s:%s", data_folder, folders);
    if (listed.another)
        buffer_print(&list, ":%s/.", data_folder);
    environment_set(environment, FOLDERS, buffer_text(&list));
    environment->failed |= list.failed;
    buffer_free(&list);
}

void layer_turn_off(struct environment *environment)
{
    environment_set(environment, ENABLE, NULL);
}

bool layer_is_disabled(void)
{
    return getenv(DISABLE) != NULL;
}

const char *layer_obstacles(const struct hook *hook)
{
    if (hook->kind == HOOK_MISSING_LAYER)
        return "This samegear has no Vulkan layer. Install libvulkan-dev and glslang-tools, and "
               "build it again";
    if (layer_is_disabled())
        return DISABLE " is set, which keeps the Vulkan layer out; unset it";
    return "The Vulkan layer does not reach OpenGL or CUDA, a program that is setuid or 32-bit, or "
           "one in a container or behind a launcher that clears the environment. `samegear doctor` "
           "tries it, and VK_LOADER_DEBUG=layer shows what the loader does";
}

bool layer_check_shader(const char *path, struct error *err)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_input(err, "cannot read %.300s: %s", path, strerror(errno));
    uint32_t magic = 0;
    bool is_spirv = fread(&magic, sizeof magic, 1, file) == 1 && magic == SPIRV_MAGIC;
    fclose(file);
    return is_spirv || error_input(err,
                                   "%.300s is not SPIR-V; name the compiled file that the program "
                                   "loads, as `glslangValidator -V` or `glslc` writes it",
                                   path);
}
