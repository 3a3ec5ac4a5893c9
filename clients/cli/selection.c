#include "clients/cli/selection.h"

#include "clients/cli/reply.h"
#include "common/fields.h"

static const char *const PREFIXES[] = {"run:", "branch:", "commit:", "variant:"};
static const char *const SCOPE[] = {"project", "benchmark", "device", "gpu", "machine"};

bool selection_is_spelt_out(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++) {
        if (strncmp(text, PREFIXES[i], strlen(PREFIXES[i])) == 0)
            return true;
    }
    return false;
}

bool selection_takes_flag(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(SCOPE); i++) {
        if (strcmp(key, SCOPE[i]) == 0)
            return true;
    }
    return false;
}

void selection_add_scope(const struct arguments *arguments, struct buffer *path)
{
    for (size_t i = 0; i < COUNT_OF(SCOPE); i++) {
        if (arguments_value(arguments, SCOPE[i]))
            api_path_parameter(path, SCOPE[i], arguments_value(arguments, SCOPE[i]));
    }
}

static void add_member(struct buffer *path, const json_t *object, const char *key)
{
    if (*reply_text(object, key))
        api_path_parameter(path, key, reply_text(object, key));
}

static void add_conditions(struct buffer *path, json_t *conditions)
{
    struct buffer key = {0};
    for (void *at = json_object_iter(conditions); at; at = json_object_iter_next(conditions, at)) {
        buffer_clear(&key);
        buffer_print(&key, FIELD_CONDITION_PREFIX "%s", json_object_iter_key(at));
        api_path_parameter(path, buffer_text(&key), reply_string(json_object_iter_value(at)));
    }
    path->failed |= key.failed;
    buffer_free(&key);
}

bool selection_find(struct api *api, const char *selector, const json_t *like, json_t **out,
                    struct error *err)
{
    const json_t *device = json_object_get(like, "device");
    struct buffer path = {0};
    buffer_print(&path, "/select");
    api_path_parameter(&path, "selector", selector);
    add_member(&path, like, "project");
    add_member(&path, like, "benchmark");
    add_member(&path, like, "timing");
    add_member(&path, device, "gpu");
    add_member(&path, device, "machine");
    add_conditions(&path, json_object_get(like, "conditions"));
    bool ok = api_call(api, "GET", &path, out, err);
    buffer_free(&path);
    return ok;
}
