#include "daemon/report/values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "common/names.h"
#include "common/units.h"
#include "common/utf8.h"

json_t *value_number(double number)
{
    if (!isfinite(number))
        return json_null();
    bool whole = fabs(number) <= (double)MODEL_MAX_VALUE && number == floor(number);
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

json_t *value_id(int64_t row)
{
    return row ? json_sprintf("%" PRId64, row) : json_null();
}

json_t *value_time(int64_t ns)
{
    return ns == TIME_UNKNOWN ? json_null() : json_integer(ns);
}

json_t *value_text(const char *text)
{
    if (!text)
        return json_null();
    size_t size = strlen(text);
    if (utf8_valid(text, size))
        return json_stringn_nocheck(text, size);

    struct buffer repaired = {0};
    char *out = buffer_reserve(&repaired, 3 * size);
    json_t *value = out ? json_stringn(out, utf8_repair(text, size, out, 3 * size)) : NULL;
    buffer_free(&repaired);
    return value;
}

json_t *value_texts(char *const *texts, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        value_append(&array, value_text(texts[i]));
    return array;
}

json_t *value_timestamp(int64_t unix_ns)
{
    return unix_ns == TIME_UNKNOWN ? json_null() : json_string(timestamp_text(unix_ns).text);
}

json_t *value_path(const struct run *run, size_t series)
{
    const char *names[MODEL_MAX_DEPTH];
    size_t depth = run_path(run, series, names);
    json_t *path = json_array();
    for (size_t i = 0; i < depth; i++)
        value_append(&path, value_text(names[i]));
    return path;
}

json_t *value_series_identity(const struct run *run, size_t series)
{
    const struct series *one = &run->series[series];
    return json_pack("{s:o, s:o, s:s, s:o}", "name", value_text(one->name), "path",
                     value_path(run, series), "kind", kind_name(one->kind), "track",
                     value_text(one->track));
}

void value_append(json_t **array, json_t *item)
{
    if (json_array_append_new(*array, item) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

void value_append_list(json_t **array, const struct buffer *list)
{
    if (list->failed)
        value_append(array, NULL);
    for (size_t at = 0; *array && at < list->size; at += strlen(list->bytes + at) + 1)
        value_append(array, value_text(list->bytes + at));
}

void value_set(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

json_t *value_merge(json_t *object, json_t *more)
{
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static int append_text(const char *text, size_t size, void *buffer)
{
    buffer_append(buffer, text, size);
    return ((struct buffer *)buffer)->failed ? -1 : 0;
}

void value_print(const json_t *value, struct buffer *out)
{
    /* Twelve digits are more than any measurement has, and print 0.1 as 0.1. */
    if (json_dump_callback(value, append_text, out, JSON_COMPACT | JSON_REAL_PRECISION(12)) != 0)
        out->failed = true;
}
