#include "daemon/report/run_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/names.h"
#include "daemon/report/run_json.h"
#include "daemon/report/values.h"

/* The samples are printed directly: as jansson values they would take twenty times the memory. */

/* Prints an object's members without its braces, and frees it. Null members are left out. */
static bool print_members(json_t *object, FILE *out)
{
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(object, next, key, value)
    {
        if (json_is_null(value))
            json_object_del(object, key);
    }
    bool ok = object && (json_dumpf(object, out, JSON_EMBED) == 0 || ferror(out));
    json_decref(object);
    return ok;
}

static void print_integer(int64_t value, FILE *out)
{
    char text[21], *first = text + sizeof text;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do
        *--first = (char)('0' + rest % 10);
    while ((rest /= 10) != 0);
    if (value < 0)
        *--first = '-';
    for (; first < text + sizeof text; first++)
        putc_unlocked(*first, out);
}

static void print_column(const char *key, const int64_t *values, size_t count, int64_t unknown,
                         FILE *out)
{
    fprintf(out, ",\n    \"%s\": [", key);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            putc_unlocked(',', out);
        if (values[i] == unknown)
            fputs("null", out);
        else
            print_integer(values[i], out);
    }
    putc(']', out);
}

static void print_samples(const struct samples *samples, FILE *out)
{
    print_column("durations", samples->durations_ns, samples->count, DURATION_LOST, out);
    if (samples->starts_ns)
        print_column("starts", samples->starts_ns, samples->count, TIME_UNKNOWN, out);
    if (samples->frames)
        print_column("frames", samples->frames, samples->count, FRAME_NONE, out);
    if (!samples->arms)
        return;
    fputs(",\n    \"arms\": [", out);
    for (size_t i = 0; i < samples->count; i++)
        fputs(&(samples->arms[i] ? ",1" : ",0")[i == 0], out);
    putc(']', out);
}

/* For each series, the first one with the same path; and, at that index, how many share it. */
struct namesake {
    size_t first, count;
};

static struct namesake *find_namesakes(const struct run *run)
{
    struct namesake *namesakes = calloc(run->series_count + 1, sizeof *namesakes);
    json_t *seen = json_object();
    struct buffer key = {0};
    for (size_t i = 0; namesakes && seen && i < run->series_count; i++) {
        size_t parent = run->series[i].parent;
        buffer_clear(&key);
        buffer_print(&key, "%zu/%s", parent == SERIES_NO_PARENT ? parent : namesakes[parent].first,
                     run->series[i].name);
        const json_t *earlier = json_object_get(seen, buffer_text(&key));
        namesakes[i].first = earlier ? (size_t)json_integer_value(earlier) : i;
        namesakes[namesakes[i].first].count++;
        if (!earlier)
            value_set(&seen, buffer_text(&key), json_integer((json_int_t)i));
    }
    if (!seen || key.failed) {
        free(namesakes);
        namesakes = NULL;
    }
    json_decref(seen);
    buffer_free(&key);
    return namesakes;
}

static json_t *parent_value(const struct run *run, size_t parent, const struct namesake *namesakes)
{
    if (parent == SERIES_NO_PARENT)
        return json_null();
    if (namesakes[namesakes[parent].first].count > 1)
        return json_integer((json_int_t)parent);
    return value_path(run, parent);
}

static json_t *shaders_value(const struct series *series, uint8_t arm)
{
    json_t *names = json_array();
    for (size_t i = 0; i < series->use_count; i++) {
        if (series->uses[i].arm == arm)
            value_append(&names, value_text(series->uses[i].shader));
    }
    if (!names || json_array_size(names) > 0)
        return names;
    json_decref(names);
    return json_null();
}

static json_t *series_value(const struct run *run, const struct series *series,
                            const struct namesake *namesakes)
{
    const char *inherited =
        series->parent == SERIES_NO_PARENT ? "" : run->series[series->parent].track;
    return json_pack("{s:s, s:s, s:s?, s:o, s:o?, s:o?, s:o, s:o}", "name", series->name, "kind",
                     kind_name(series->kind), "track",
                     strcmp(series->track, inherited) != 0 ? series->track : NULL, "parent",
                     parent_value(run, series->parent, namesakes), "own_clock",
                     series->flags & SERIES_OWN_CLOCK ? json_true() : NULL, "measurable",
                     series->flags & SERIES_NOT_MEASURABLE ? json_false() : NULL, "shaders",
                     shaders_value(series, 0), "modified_shaders", shaders_value(series, 1));
}

static bool print_series(const struct run *run, FILE *out)
{
    struct namesake *namesakes = find_namesakes(run);
    bool ok = namesakes != NULL;
    fputs(",\n  \"series\": [", out);
    for (size_t i = 0; ok && i < run->series_count; i++) {
        fputs(i == 0 ? "\n   {" : ",\n   {", out);
        ok = print_members(series_value(run, &run->series[i], namesakes), out);
        print_samples(&run->series[i].samples, out);
        putc('}', out);
    }
    fputs("\n  ]", out);
    free(namesakes);
    return ok;
}

static void print_number(double value, FILE *out)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    if (strtod(text, NULL) != value)
        snprintf(text, sizeof text, "%.17g", value);
    fputs(text, out);
}

static void print_reading(const struct reading *reading, FILE *out)
{
    const char *word = state_word(reading->field, reading->value);
    fprintf(out, ", \"%s\": ", state_name(reading->field));
    if (isnan(reading->value))
        fputs("null", out);
    else if (word)
        fprintf(out, "\"%s\"", word);
    else if (state_type(reading->field) == STATE_BOOLEAN)
        fputs(reading->value != 0 ? "true" : "false", out);
    else
        print_number(reading->value, out);
}

static void print_states(const struct run *run, FILE *out)
{
    fputs(",\n  \"states\": [", out);
    for (size_t i = 0; i < run->reading_count;) {
        const struct reading *first = &run->readings[i];
        fputs(i == 0 ? "\n   {\"start\": " : ",\n   {\"start\": ", out);
        print_integer(first->start_ns, out);
        if (first->end_ns != TIME_UNKNOWN) {
            fputs(", \"end\": ", out);
            print_integer(first->end_ns, out);
        }
        for (; i < run->reading_count && run->readings[i].start_ns == first->start_ns &&
               run->readings[i].end_ns == first->end_ns;
             i++)
            print_reading(&run->readings[i], out);
        putc('}', out);
    }
    fputs("\n  ]", out);
}

static json_t *head_value(const struct run *run)
{
    json_t *head = value_merge(json_pack("{s:i, s:s}", "version", 1, "unit", "ns"),
                               report_run_fields(&run->head));
    if (run->head.device != 0)
        value_set(&head, "device",
                  json_pack("{s:s*, s:s*}", "gpu", run->head.fields[FIELD_GPU], "machine",
                            run->head.fields[FIELD_MACHINE]));
    if (run->head.status == RUN_RECORDING) /* the file will never get the rest */
        value_set(&head, "status", json_string(run_status_name(RUN_INTERRUPTED)));
    value_set(&head, "warnings", value_texts(run->warnings, run->warning_count));
    value_set(&head, "shaders", report_shaders(run));
    return head;
}

bool report_run_file(const struct run *run, FILE *out, struct error *err)
{
    fputs("{\n  ", out);
    if (!print_members(head_value(run), out) || !print_series(run, out))
        return error_memory(err);
    print_states(run, out);
    fputs("\n}\n", out);
    return true;
}
