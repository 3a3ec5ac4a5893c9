#include "daemon/report/run_json.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/report/values.h"

static json_t *field_value(enum field field, const char *text)
{
    if (text && field == FIELD_DIRTY)
        return json_boolean(strcmp(text, "true") == 0);
    if (text && field == FIELD_BUDGET_NS)
        return json_integer(strtoll(text, NULL, 10));
    return value_text(text);
}

static json_t *device_value(const struct run_head *head)
{
    if (head->device == 0)
        return json_null();
    return json_pack("{s:o, s:o}", "gpu", value_text(head->fields[FIELD_GPU]), "machine",
                     value_text(head->fields[FIELD_MACHINE]));
}

json_t *report_run_fields(const struct run_head *head)
{
    json_t *fields = json_object(), *conditions = json_object();
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        if (field != FIELD_GPU && field != FIELD_MACHINE)
            value_set(&fields, field_name(field), field_value(field, head->fields[field]));
    }
    for (size_t i = 0; i < head->condition_count; i++)
        value_set(&conditions, head->conditions[i].name, value_text(head->conditions[i].value));
    return value_merge(
        fields, json_pack("{s:o, s:o, s:o, s:o, s:s, s:I}", "device", device_value(head),
                          "started_at", value_timestamp(head->started_at_ns), "tags",
                          value_texts(head->tags, head->tag_count), "conditions", conditions,
                          "status", run_status_name(head->status), "lost", (json_int_t)head->lost));
}

json_t *report_run_head(const struct run_head *head)
{
    json_t *run = value_merge(json_pack("{s:s}", "id", head->id), report_run_fields(head));
    json_object_del(run, field_name(FIELD_CONFIG));
    if (head->device != 0)
        json_object_set_new(json_object_get(run, "device"), "id", value_id(head->device));
    return value_merge(run, json_pack("{s:o, s:b, s:I, s:I}", "received_at",
                                      value_timestamp(head->received_at_ns), "pinned", head->pinned,
                                      "samples", (json_int_t)head->sample_count, "revision",
                                      (json_int_t)head->revision));
}

json_t *report_shaders(const struct run *run)
{
    json_t *shaders = json_object();
    for (size_t i = 0; i < run->shader_count; i++) {
        const struct shader *shader = &run->shaders[i];
        value_set(&shaders, shader->name,
                  json_pack("{s:s*, s:s*, s:s*}", "language", shader->language, "hash",
                            shader->hash, "source", shader->source));
    }
    return shaders;
}
