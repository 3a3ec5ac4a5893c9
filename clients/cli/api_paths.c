/* The part of api.h that needs no connection of its own: paths, and the calls that fetch a run. */
#include <curl/curl.h>

#include "clients/cli/api.h"
#include "clients/cli/reply.h"

static void append_escaped(struct buffer *path, char separator, const char *text)
{
    char *escaped = curl_easy_escape(NULL, text, 0);
    if (escaped)
        buffer_print(path, "%c%s", separator, escaped);
    path->failed |= !escaped;
    curl_free(escaped);
}

void api_path_run(struct buffer *path, const char *id)
{
    buffer_print(path, "/runs");
    append_escaped(path, '/', id);
}

void api_path_parameter(struct buffer *path, const char *key, const char *value)
{
    append_escaped(path, strchr(buffer_text(path), '?') ? '&' : '?', key);
    append_escaped(path, '=', value);
}

static bool get_run(struct api *api, const char *id, const char *part, json_t **out,
                    struct error *err)
{
    if (!reply_is_id(id))
        return error_of(err, ERROR_NOT_FOUND,
                        "\"%.200s\" is not a run's id; `samegear runs` lists them, and `samegear "
                        "import` stores a file",
                        id);
    struct buffer path = {0};
    api_path_run(&path, id);
    buffer_print(&path, "%s", part);
    bool ok = api_call(api, "GET", &path, out, err);
    buffer_free(&path);
    return ok;
}

bool api_get_run(struct api *api, const char *id, json_t **out, struct error *err)
{
    return get_run(api, id, "", out, err);
}

bool api_get_head(struct api *api, const char *id, json_t **out, struct error *err)
{
    return get_run(api, id, "/head", out, err);
}

bool api_find_run(struct api *api, const char *start, struct run_id *out, struct error *err)
{
    json_t *run;
    if (!api_get_head(api, start, &run, err))
        return false;
    snprintf(out->text, sizeof out->text, "%s", reply_text(run, "id"));
    json_decref(run);
    return true;
}
