#include "clients/cli/api.h"
#include "clients/cli/arguments.h"
#include "clients/cli/reply.h"

static bool holds(const json_t *ids, const char *id)
{
    for (size_t i = 0; i < json_array_size(ids); i++) {
        if (strcmp(reply_string(json_array_get(ids, i)), id) == 0)
            return true;
    }
    return false;
}

static bool find_all(struct invocation *call, json_t *ids, struct error *err)
{
    for (size_t i = 0; i < call->arguments->operand_count; i++) {
        struct run_id id;
        if (!api_find_run(call->api, call->arguments->operands[i], &id, err))
            return error_at(err, "nothing was deleted");
        if (!holds(ids, id.text) && json_array_append_new(ids, json_string(id.text)) != 0)
            return error_memory(err);
    }
    return true;
}

static bool delete_one(struct invocation *call, const char *id, struct error *err)
{
    struct buffer path = {0};
    api_path_run(&path, id);
    bool ok = api_call(call->api, "DELETE", &path, NULL, err) || error_at(err, "deleting %s", id);
    if (ok && !call->json)
        print_paragraph(call->out, STYLE_PLAIN, "", "Deleted %s", id);
    buffer_free(&path);
    return ok;
}

static bool run_delete(struct invocation *call, struct error *err)
{
    json_t *result = json_pack("{s:[]}", "deleted"), *ids = json_object_get(result, "deleted");
    bool ok = invocation_connect(call, err) && find_all(call, ids, err);
    for (size_t i = 0; ok && i < json_array_size(ids); i++)
        ok = delete_one(call, reply_string(json_array_get(ids, i)), err);
    if (ok && call->json)
        print_json(call->out, result);
    json_decref(result);
    return ok;
}

const struct command COMMAND_DELETE = {
    .name = "delete",
    .operands = "RUN...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "delete runs",
    .about = "Deletes runs for good. If any of them is not found, none is deleted.",
    .examples = "samegear delete 3fa85f64 9b1deb4d",
    .run = run_delete,
};
