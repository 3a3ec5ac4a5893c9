#include "clients/cli/launch/injection.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "clients/cli/launch/layer.h"
#include "common/child.h"

/* Absolute, since the program may start others in another folder. */
static bool find_named(const char *wanted, char path[PATH_MAX], struct error *err)
{
    struct stat status;
    if (!realpath(wanted, path) || stat(path, &status) != 0)
        return error_input(err, "--hook is \"%.300s\": %s; name a shared library, or none", wanted,
                           strerror(errno));
    return S_ISREG(status.st_mode) ||
           error_input(err, "--hook is \"%.300s\", which is no file; name a shared library",
                       wanted);
}

bool injection_find_hook(const char *wanted, struct hook *out, struct error *err)
{
    const struct injection_method *method = injection_method();
    if (wanted && strcmp(wanted, "none") == 0)
        return true;
    if (!wanted && !method->own_hook)
        return layer_find(out, err);
    char found[PATH_MAX];
    if (wanted ? !find_named(wanted, found, err)
               : !child_find_sibling(method->own_hook, found, sizeof found, err))
        return false;
    const char *separator = strpbrk(found, method->separators);
    if (separator)
        return error_input(err, "%s cannot name %.300s, as its path holds \"%c\"; move the hook",
                           method->variable, found, *separator);
    out->kind = HOOK_PRELOADED;
    buffer_print(&out->library, "%s", found);
    return !out->library.failed || error_memory(err);
}

void injection_free(struct hook *hook)
{
    buffer_free(&hook->library);
    buffer_free(&hook->data_folder);
}

void injection_add(struct environment *environment, const struct hook *hook)
{
    enum hook_kind kind = hook ? hook->kind : HOOK_NONE;
    if (kind == HOOK_PRELOADED)
        environment_extend(environment, injection_method()->variable, hook->library.bytes);
    if (kind == HOOK_LAYER)
        layer_turn_on(environment, hook->data_folder.bytes);
    else
        layer_turn_off(environment);
}

const char *injection_obstacles(const struct hook *hook)
{
    if (hook->kind == HOOK_NONE)
        return "";
    return hook->kind == HOOK_PRELOADED ? injection_method()->obstacles : layer_obstacles(hook);
}
