/* The part of sides.h that names the members: in a request, and in what comes back. */
#include "clients/cli/reply.h"
#include "clients/cli/selection.h"
#include "clients/cli/sides.h"

static const char *const KEYS[] = {"baseline", "candidate"};

const char *member_selected_id(const struct member *member, size_t index)
{
    return json_string_value(json_array_get(json_object_get(member->selected, "runs"), index));
}

bool member_fail_to_select(const struct member *member, struct error *err)
{
    if (!member->is_selector || reply_is_id(member->name) || selection_is_spelt_out(member->name))
        return false;
    return error_at(err, "\"%.200s\" is neither a file nor a run's id, and fails as a selector",
                    member->name);
}

static void add_side(const struct sides *sides, const struct member *member, struct buffer *path)
{
    const char *key = sides->side_count == 1 ? "run" : KEYS[member->side > 0];
    const char *first = member->is_selector ? member->name : member->id.text, *id;
    api_path_parameter(path, key,
                       member_selected_id(member, 0) ? member_selected_id(member, 0) : first);
    for (size_t i = 1; (id = member_selected_id(member, i)); i++)
        buffer_print(path, ",%s", id);
}

void sides_add_parameters(const struct sides *sides, struct buffer *path)
{
    for (size_t i = 0; i < sides->member_count; i++) {
        const struct member *member = &sides->members[i];
        if (i > 0 && member[-1].side == member->side)
            buffer_print(path, ",%s", member->id.text);
        else
            add_side(sides, member, path);
    }
}

void sides_add_selected(const struct sides *sides, json_t *comparison)
{
    for (size_t i = 0; i < sides->member_count; i++) {
        const struct member *member = &sides->members[i];
        const char *id = member_selected_id(member, 0);
        if (id && strncmp(id, member->name, strlen(member->name)) != 0)
            json_object_set_new(comparison, "selected",
                                json_pack("[{s:s, s:s, s:s}]", "side", KEYS[member->side > 0],
                                          "asked", member->name, "text",
                                          reply_text(member->selected, "text")));
    }
}

void sides_name_files(const struct sides *sides, json_t *comparison)
{
    size_t counts[COUNT_OF(KEYS)] = {0};
    for (size_t i = 0; i < sides->member_count; i++) {
        const struct member *member = &sides->members[i];
        size_t side = member->side > 0;
        json_t *run = json_array_get(json_object_get(comparison, KEYS[side]), counts[side]++);
        if (!member->is_file)
            continue;
        json_object_del(run, "id");
        json_object_set_new(run, "title",
                            json_string(strcmp(member->name, "-") == 0 ? "stdin" : member->name));
    }
}

/* The daemon puts a side's key before what went wrong with its selector. */
static bool is_about(const struct member *member, const struct error *err)
{
    size_t size = strlen(KEYS[member->side]);
    return strncmp(err->message, KEYS[member->side], size) == 0 && err->message[size] == ':';
}

void sides_reword(const struct sides *sides, struct error *err)
{
    for (size_t i = 0; i < sides->member_count; i++) {
        const struct member *member = &sides->members[i];
        const struct error said = *err;
        const char *at = member->is_file ? strstr(said.message, member->id.text) : NULL;
        if (at)
            error_format(err, said.kind, "%.*s%s%s", (int)(at - said.message), said.message,
                         member->name, at + strlen(member->id.text));
        else if (said.kind == ERROR_NOT_FOUND && is_about(member, &said))
            member_fail_to_select(member, err);
    }
}
