#include "daemon/http/changes.h"

#include <stdlib.h>
#include <string.h>

static json_t *as_text(json_t *value)
{
    if (json_is_boolean(value))
        return json_string(json_is_true(value) ? "true" : "false");
    if (json_is_integer(value))
        return json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    return json_is_null(value) ? json_string("") : json_incref(value);
}

static bool add_field(struct parsed_changes *out, const char *prefix, const char *name,
                      json_t *value, struct error *err)
{
    json_t *pair = json_pack("[s+, o]", prefix, name, as_text(value));
    if (json_array_append_new(out->texts, pair) != 0)
        return error_memory(err);
    struct setting field = {json_string_value(json_array_get(pair, 0)),
                            json_string_value(json_array_get(pair, 1))};
    if (!field_key_is_known(field.key))
        return error_input(err,
                           "\"%.80s\" cannot be edited; use a run field such as title or notes, or "
                           "device, tags, conditions or pinned",
                           field.key);
    if (!field.value)
        return error_input(err, "%.80s must be a string, or null to clear it", field.key);

    struct setting *slot = ARRAY_PUSH(out->fields, out->changes.field_count);
    if (!slot)
        return error_memory(err);
    *slot = field;
    out->changes.fields = out->fields;
    return true;
}

static bool add_members(struct parsed_changes *out, const char *key, const char *prefix,
                        json_t *object, struct error *err)
{
    if (!json_is_object(object))
        return error_input(err, "%s must be an object", key);
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value)
    {
        if (!add_field(out, prefix, name, value, err))
            return false;
    }
    return true;
}

static bool add_tags(struct parsed_changes *out, const json_t *tags, struct error *err)
{
    if (!json_is_array(tags))
        return error_input(err, "tags must be an array of strings");
    out->changes.replace_tags = true;
    for (size_t i = 0; i < json_array_size(tags); i++) {
        if (!add_field(out, "", FIELD_TAG_KEY, json_array_get(tags, i), err))
            return false;
    }
    return true;
}

static bool add_member(struct parsed_changes *out, const char *key, json_t *value,
                       struct error *err)
{
    if (strcmp(key, "pinned") == 0) {
        out->pinned = json_is_true(value);
        out->changes.pinned = &out->pinned;
        return json_is_boolean(value) || error_input(err, "pinned must be true or false");
    }
    if (strcmp(key, "tags") == 0)
        return add_tags(out, value, err);
    if (strcmp(key, "conditions") == 0)
        return add_members(out, key, FIELD_CONDITION_PREFIX, value, err);
    if (strcmp(key, "device") == 0)
        return add_members(out, key, "", value, err);
    return add_field(out, "", key, value, err);
}

bool changes_parse(const struct request *request, struct parsed_changes *out, struct error *err)
{
    *out = (struct parsed_changes){.texts = json_array()};
    json_t *object;
    if (!request_json(request, &object, err))
        return false;

    bool ok = json_is_object(object) ||
              error_input(err, "the body must be an object, such as {\"title\": \"after\"}");
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        ok = ok && add_member(out, key, value, err);
    }
    json_decref(object);
    return ok;
}

void changes_free(struct parsed_changes *parsed)
{
    json_decref(parsed->texts);
    free(parsed->fields);
}
