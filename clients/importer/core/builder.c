#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "clients/importer/core/builder_state.h"
#include "common/fields.h"
#include "common/names.h"
#include "common/system.h"

static bool sink_failed(struct error *err)
{
    return error_set(err, "the imported batches could not be handed on");
}

bool builder_send(struct builder *builder, const struct record *record, struct error *err)
{
    bool describes_run = record->type <= RECORD_SAMPLES || record->type == RECORD_LOST;
    if (builder->into && describes_run && record->type != RECORD_CLOCK)
        return true;
    return batcher_add(&builder->batcher, record) || sink_failed(err);
}

bool builder_open(const struct builder_options *options, struct builder **out, struct error *err)
{
    struct builder *builder = calloc(1, sizeof *builder);
    if (!builder)
        return error_memory(err);
    builder->into = options->into;
    builder->origin_unix_ns = TIME_UNKNOWN;
    builder->batcher = (struct batcher){
        .memory = malloc(WIRE_MAX_MESSAGE_BYTES),
        .run = options->run,
        .writer = system_random_id(),
        .flags = WIRE_IMPORT,
        .sink = options->sink,
        .context = options->context,
    };
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++)
        builder->polled[field].value = NAN;
    struct record attach = {.type = RECORD_ATTACH, .attach_run = options->into};
    if (!(builder->batcher.memory || error_memory(err)) ||
        !samples_new(WIRE_MAX_RECORD_SAMPLES, COLUMN_ALL, &builder->columns, err) ||
        (options->into && !builder_send(builder, &attach, err))) {
        builder_close(builder);
        return false;
    }
    *out = builder;
    return true;
}

static bool send_end(struct builder *builder, enum outcome outcome, struct error *err)
{
    return builder_send(builder, &(struct record){.type = RECORD_END, .outcome = outcome}, err) &&
           (batcher_flush(&builder->batcher) || sink_failed(err));
}

void builder_close(struct builder *builder)
{
    if (!builder)
        return;
    if (!builder->finished && builder->batcher.sequence > 0) {
        struct error ignored;
        builder->batcher.used = 0;
        send_end(builder, OUTCOME_DISCARD, &ignored);
    }
    for (enum field field = 0; field < FIELD_COUNT; field++)
        free(builder->fields[field]);
    builder_free_series(builder);
    samples_free(&builder->columns);
    warnings_free(&builder->warnings);
    dictionary_free(&builder->tags);
    dictionary_free(&builder->conditions);
    dictionary_free(&builder->shaders);
    buffer_free(&builder->scratch);
    free(builder->batcher.memory);
    free(builder);
}

static bool check_attachment(struct builder *builder, struct error *err)
{
    if (builder->reading_count == 0)
        return error_input(err, "the file has no state readings, such as clocks or temperatures, "
                                "to add to a run; import it as a run of its own");
    if (builder->sample_count > 0)
        builder_warn(builder,
                     "Only the state readings of an added file were kept, and not its "
                     "%" PRId64 " samples.",
                     builder->sample_count);
    if (builder->origin_unix_ns == TIME_UNKNOWN)
        builder_warn(builder, "A file of state readings gave no wall-clock time, so its times "
                              "count from the run's start. Set started_at to align them.");
    return true;
}

/* What was skipped is likely the reason. A warning's later sentences speak of a run that was kept.
 */
static bool refuse_empty(struct builder *builder, struct error *err)
{
    struct buffer skipped = {0};
    warnings_finish(&builder->warnings);
    for (uint32_t i = 0; i < builder->warnings.texts.count; i++) {
        const char *text = dictionary_key(&builder->warnings.texts, i).bytes;
        const char *stop = strstr(text, ". ");
        buffer_print(&skipped, "%s %.*s", i ? "" : ".",
                     (int)(stop ? (size_t)(stop - text) + 1 : strlen(text)), text);
    }
    error_format(err, ERROR_INPUT, "the file has no timings%s", buffer_text(&skipped));
    buffer_free(&skipped);
    return false;
}

static bool check_content(struct builder *builder, struct error *err)
{
    if (builder->into)
        return check_attachment(builder, err);
    if (builder->series_count > 0)
        return true;
    if (builder->reading_count == 0)
        return refuse_empty(builder, err);
    if (builder->needs_timings)
        return error_input(err, "the file has state readings but no timings; add them to a run "
                                "with --into RUN, or POST /runs/RUN/states");
    builder_warn(builder, "The file has state readings but no timings. To attach them to a run "
                          "that has timings, use `samegear import --into RUN FILE`.");
    return true;
}

void builder_require_timings(struct builder *builder)
{
    builder->needs_timings = true;
}

bool builder_finish(struct builder *builder, struct error *err)
{
    struct record clock = {.type = RECORD_CLOCK, .origin_unix_ns = builder->origin_unix_ns};
    struct record lost = {.type = RECORD_LOST, .lost = builder->lost};
    if (!check_content(builder, err) || !builder_flush_series(builder, err) ||
        (clock.origin_unix_ns != TIME_UNKNOWN && !builder_send(builder, &clock, err)) ||
        (lost.lost && !builder_send(builder, &lost, err)))
        return false;

    warnings_finish(&builder->warnings);
    for (uint32_t i = 0; i < builder->warnings.texts.count; i++) {
        const char *text = dictionary_key(&builder->warnings.texts, i).bytes;
        if (!builder_send(builder, &(struct record){.type = RECORD_WARNING, .warning = text}, err))
            return false;
    }
    builder->finished = true;
    return send_end(builder, builder->interrupted ? OUTCOME_INTERRUPTED : OUTCOME_COMPLETE, err);
}

bool builder_keep_text(struct builder *builder, const char *what, const char *text, size_t limit,
                       struct error *err)
{
    size_t before = builder->scratch.size;
    view_append_utf8(view_of(text ? text : ""), &builder->scratch);
    size_t size = builder->scratch.size - before;
    buffer_append(&builder->scratch, "", 1);
    if (builder->scratch.failed)
        return error_memory(err);
    return size <= limit ||
           error_limit(err, "%.80s has %zu bytes; the limit is %zu", what, size, limit);
}

static bool count_distinct(struct dictionary *seen, const char *text, const char *what,
                           size_t limit, struct error *err)
{
    uint32_t number;
    return dictionary_add(seen, view_of(text), &number, err) &&
           (number < limit || error_limit(err, "too many %s; the limit is %zu", what, limit));
}

static bool remember_field(struct builder *builder, const char *key, const char *value,
                           struct error *err)
{
    enum field field;
    if (!field_find(key, &field))
        return true;
    free(builder->fields[field]);
    builder->fields[field] = strdup(value);
    return builder->fields[field] || error_memory(err);
}

const char *builder_field_value(const struct builder *builder, enum field field)
{
    return builder->fields[field];
}

bool builder_field(struct builder *builder, const char *key, const char *value, struct error *err)
{
    buffer_clear(&builder->scratch);
    if (!builder_keep_text(builder, "a field's name", key, MODEL_MAX_NAME_BYTES, err) ||
        !builder_keep_text(builder, key, value, field_limit(key), err))
        return false;
    key = builder->scratch.bytes;
    value = key + strlen(key) + 1;
    bool is_tag = strcmp(key, FIELD_TAG_KEY) == 0;
    return field_check(key, value, err) && remember_field(builder, key, value, err) &&
           (!is_tag || count_distinct(&builder->tags, value, "tags", MODEL_MAX_LABELS, err)) &&
           (!field_condition(key) ||
            count_distinct(&builder->conditions, key, "conditions", MODEL_MAX_LABELS, err)) &&
           builder_send(builder, &(struct record){.type = RECORD_FIELD, .field = {key, value}},
                        err);
}

static bool check_shader_name(struct builder *builder, const char *name, struct error *err)
{
    buffer_clear(&builder->scratch);
    return (*name || error_input(err, "a shader's name is empty")) &&
           builder_keep_text(builder, "a shader's name", name, MODEL_MAX_NAME_BYTES, err);
}

bool builder_shader(struct builder *builder, const struct shader_record *shader, struct error *err)
{
    return check_shader_name(builder, shader->name, err) &&
           builder_keep_text(builder, "the language", shader->language, MODEL_MAX_NAME_BYTES,
                             err) &&
           builder_keep_text(builder, "the hash", shader->hash, MODEL_MAX_NAME_BYTES, err) &&
           builder_keep_text(builder, "the source", shader->source, MODEL_MAX_SOURCE_BYTES, err) &&
           count_distinct(&builder->shaders, shader->name, "shaders", MODEL_MAX_SHADERS, err) &&
           builder_send(builder, &(struct record){.type = RECORD_SHADER, .shader = *shader}, err);
}

bool builder_uses(struct builder *builder, const struct uses_record *uses, struct error *err)
{
    return check_shader_name(builder, uses->shader, err) &&
           builder_send(builder, &(struct record){.type = RECORD_USES, .uses = *uses}, err);
}

bool builder_reading(struct builder *builder, struct reading reading, struct error *err)
{
    if (!reading_check(&reading, err))
        return false;
    if (++builder->reading_count > MODEL_MAX_READINGS)
        return error_limit(err, "too many state readings; the limit is %d, so poll less often",
                           MODEL_MAX_READINGS);
    return builder_send(builder, &(struct record){.type = RECORD_READING, .reading = reading}, err);
}

bool builder_poll(struct builder *builder, enum state_field field, int64_t start_ns, double value,
                  struct error *err)
{
    struct reading *last = &builder->polled[field];
    if (isnan(value) ? isnan(last->value) : value == last->value && start_ns >= last->start_ns)
        return true;
    *last = (struct reading){start_ns, TIME_UNKNOWN, value, field};
    return builder_reading(builder, *last, err);
}

void builder_clock(struct builder *builder, int64_t origin_unix_ns)
{
    builder->origin_unix_ns = origin_unix_ns >= 0 ? origin_unix_ns : TIME_UNKNOWN;
}

void builder_lost(struct builder *builder, uint64_t count)
{
    uint64_t room = (uint64_t)MODEL_MAX_VALUE - builder->lost;
    builder->lost += count < room ? count : room;
}

void builder_interrupt(struct builder *builder)
{
    builder->interrupted = true;
}

void builder_warn(struct builder *builder, const char *format, ...)
{
    char text[MODEL_MAX_NAME_BYTES + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    warnings_add(&builder->warnings, text);
}

void builder_tally(struct builder *builder, const char *what, int64_t count)
{
    warnings_tally(&builder->warnings, what, count, 0);
}

void builder_tally_line(struct builder *builder, const char *what, int64_t line)
{
    warnings_tally(&builder->warnings, what, 1, line);
}
