#include "tests/unit/importer/imported.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/batch.h"
#include "common/names.h"

enum {
    MAX_SETTINGS = 16,
    MAX_SLOW_BYTES = 1 << 16
};

struct shown_series {
    struct buffer path, line;
};

struct shown {
    struct batch_reader *reader;
    struct shown_series *series;
    size_t series_count;
    struct buffer rest;
    uint32_t sequence;
    bool ended, discarded;
};

static void show_series(struct shown *shown, const struct series_record *record)
{
    struct shown_series *series = ARRAY_PUSH(shown->series, shown->series_count);
    assert_int_equal(record->number, shown->series_count);
    assert_true(record->parent < record->number);
    if (record->parent)
        buffer_print(&series->path, "%s>", shown->series[record->parent - 1].path.bytes);
    buffer_print(&series->path, "%s", record->name);
    buffer_print(&series->line, "%s %s|%s%s%s:", kind_name(record->kind), record->track,
                 series->path.bytes, record->flags & SERIES_OWN_CLOCK ? " (own clock)" : "",
                 record->flags & SERIES_NOT_MEASURABLE ? " (not measurable)" : "");
}

static void show_samples(struct buffer *line, const struct samples *samples)
{
    for (size_t i = 0; i < samples->count; i++) {
        if (samples->durations_ns[i] == DURATION_LOST)
            buffer_print(line, " lost");
        else
            buffer_print(line, " %" PRId64, samples->durations_ns[i]);
        if (samples->starts_ns && samples->starts_ns[i] != TIME_UNKNOWN)
            buffer_print(line, "@%" PRId64, samples->starts_ns[i]);
        if (samples->frames && samples->frames[i] != FRAME_NONE)
            buffer_print(line, "#%" PRId64, samples->frames[i]);
        if (samples->arms)
            buffer_print(line, "/%d", samples->arms[i]);
    }
}

static void show_reading(struct buffer *out, const struct reading *reading)
{
    buffer_print(out, "%s %" PRId64, state_name(reading->field), reading->start_ns);
    if (reading->end_ns != TIME_UNKNOWN)
        buffer_print(out, "..%" PRId64, reading->end_ns);
    buffer_print(out, "=%g\n", reading->value);
}

static void show_other(struct buffer *out, const struct record *record)
{
    const struct shader_record *shader = &record->shader;
    if (record->type == RECORD_FIELD)
        buffer_print(out, "%s=%s\n", record->field.key, record->field.value);
    if (record->type == RECORD_CLOCK)
        buffer_print(out, "clock=%" PRId64 "\n", record->origin_unix_ns);
    if (record->type == RECORD_LOST)
        buffer_print(out, "lost=%" PRIu64 "\n", record->lost);
    if (record->type == RECORD_ATTACH)
        buffer_print(out, "attach=%s\n", wire_id_text(record->attach_run).text);
    if (record->type == RECORD_SHADER)
        buffer_print(out, "shader %s: %s,%s,%s\n", shader->name, shader->language, shader->hash,
                     shader->source);
    if (record->type == RECORD_USES)
        buffer_print(out, "series %u/%d uses %s\n", record->uses.series, record->uses.arm,
                     record->uses.shader);
    if (record->type == RECORD_READING)
        show_reading(out, &record->reading);
    if (record->type == RECORD_WARNING)
        buffer_print(out, "warning: %s\n", record->warning);
    if (record->type == RECORD_END && record->outcome == OUTCOME_INTERRUPTED)
        buffer_print(out, "interrupted\n");
}

static bool show_record(void *context, struct record *record, struct error *err)
{
    (void)err;
    struct shown *shown = context;
    assert_false(shown->ended);
    shown->ended = record->type == RECORD_END;
    shown->discarded = shown->ended && record->outcome == OUTCOME_DISCARD;
    if (record->type == RECORD_SERIES)
        show_series(shown, &record->series);
    if (record->type == RECORD_SAMPLES) {
        assert_true(record->samples.series <= shown->series_count);
        show_samples(&shown->series[record->samples.series - 1].line, &record->samples.columns);
    }
    show_other(&shown->rest, record);
    return true;
}

static bool take_batch(void *context, const uint8_t *batch, size_t size)
{
    struct shown *shown = context;
    struct wire_header header;
    struct error err;
    if (!batch_header(batch, size, &header, &err) ||
        !batch_read(shown->reader, batch, size, show_record, shown, &err))
        fail_msg("the importer wrote a bad batch: %s", err.message);
    assert_int_equal(header.flags, WIRE_IMPORT);
    assert_int_equal(header.sequence, ++shown->sequence);
    return true;
}

static size_t split_settings(char *text, struct import_setting *settings)
{
    size_t count = 0;
    for (char *rest, *key = strtok_r(text, " ", &rest); key; key = strtok_r(NULL, " ", &rest)) {
        char *equals = strchr(key, '=');
        *equals = '\0';
        settings[count++] = (struct import_setting){key, equals + 1};
    }
    return count;
}

static void show_import(const struct input_options *source, const struct format *format,
                        const char *setting_text, struct buffer *out)
{
    char *text = strdup(setting_text ? setting_text : "");
    struct import_setting settings[MAX_SETTINGS];
    struct shown shown = {.reader = batch_reader_new()};
    struct import_request request = {
        .settings = settings,
        .setting_count = split_settings(text, settings),
        .run = 1,
        .sink = take_batch,
        .context = &shown,
    };
    struct error err;
    bool ok = import_from(&request, source, format, &err);
    assert_true(ok ? shown.ended && !shown.discarded : shown.discarded || shown.sequence == 0);
    buffer_clear(out);
    for (size_t i = 0; i < shown.series_count; i++) {
        if (ok)
            buffer_print(out, "%s\n", shown.series[i].line.bytes);
        buffer_free(&shown.series[i].line);
        buffer_free(&shown.series[i].path);
    }
    if (ok)
        buffer_print(out, "%s", buffer_text(&shown.rest));
    else
        buffer_print(out, "%s: %s", err.kind == ERROR_LIMIT ? "limit" : "error", err.message);
    buffer_free(&shown.rest);
    batch_reader_free(shown.reader);
    free(shown.series);
    free(text);
}

/* Recognising reads ahead, which would hide the window's edges from the reader. */
static const struct format *format_of(struct view content)
{
    const struct format *format = NULL;
    struct import import = {0};
    struct error err;
    struct view head;
    bool ok = input_open(&(struct input_options){.memory = content}, &import.input, &err) &&
              import_head(&import, &head, &err) && format_recognise(head, &format, &err);
    input_close(import.input);
    return ok ? format : NULL;
}

const char *imported_bytes(struct view content, const char *settings)
{
    static struct buffer whole, stepped;
    show_import(&(struct input_options){.memory = content}, NULL, settings, &whole);
    struct input_options slowly = {
        .memory = content,
        .step_bytes = content.size < MAX_SLOW_BYTES ? 1 : 4093,
    };
    show_import(&slowly, format_of(content), settings, &stepped);
    assert_string_equal(buffer_text(&whole), buffer_text(&stepped));
    return buffer_text(&whole);
}

const char *imported(const char *content, const char *settings)
{
    char *text = strdup(content);
    for (char *at = text; (at = strchr(at, '`'));)
        *at = '"';
    const char *shown = imported_bytes(view_of(text), settings);
    free(text);
    return shown;
}

void assert_part(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if ((strstr(text, part) != NULL) == wanted)
        return;
    print_error("%s \"%s\" in:\n%.4000s\n", wanted ? "expected" : "did not expect", part, text);
    _fail(file, line);
}
