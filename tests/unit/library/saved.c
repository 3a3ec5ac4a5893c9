#include "tests/unit/library/saved.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/batch.h"
#include "common/fields.h"

int saved_set_up(void **state)
{
    unsetenv("SAMEGEAR_RUN");
    for (enum field field = 0; field < FIELD_COUNT; field++)
        unsetenv(field_variable(field));
    struct saved *saved = malloc(sizeof *saved);
    *saved = (struct saved){.folder = "/tmp/samegear-XXXXXX"};
    assert_non_null(mkdtemp(saved->folder));
    snprintf(saved->endpoint, sizeof saved->endpoint, "file:%s/run.gear", saved->folder);
    saved->path = saved->endpoint + strlen("file:");
    *state = saved;
    return 0;
}

int saved_tear_down(void **state)
{
    struct saved *saved = *state;
    unlink(saved->path);
    rmdir(saved->folder);
    free(saved->samples);
    free(saved->readings);
    buffer_free(&saved->text);
    free(saved);
    return 0;
}

static int64_t stopped_clock(void)
{
    return SAVED_START_NS;
}

struct gear_run *saved_open(struct saved *saved, struct gear_options options)
{
    options.endpoint = saved->endpoint;
    options.clock = options.clock ? options.clock : stopped_clock;
    struct gear_run *run = gear_open(&options);
    assert_non_null(run);
    return run;
}

static void keep_samples(struct saved *saved, const struct samples_record *record)
{
    const struct samples *columns = &record->columns;
    assert_in_range(record->series, 1, saved->records[RECORD_SERIES]);
    for (size_t i = 0; i < columns->count; i++) {
        struct saved_sample *sample = ARRAY_PUSH(saved->samples, saved->sample_count);
        *sample = (struct saved_sample){
            .series = record->series,
            .frame = columns->frames ? columns->frames[i] : FRAME_NONE,
            .start_ns = columns->starts_ns ? columns->starts_ns[i] : TIME_UNKNOWN,
            .duration_ns = columns->durations_ns[i],
            .arm = columns->arms ? columns->arms[i] : -1,
        };
    }
}

static void describe(struct buffer *text, const struct record *record)
{
    const struct series_record *series = &record->series;
    if (record->type == RECORD_FIELD)
        buffer_print(text, "%s=%s\n", record->field.key, record->field.value);
    if (record->type == RECORD_SERIES)
        buffer_print(text, "series %u in %u kind %d flags %u track '%s' %s\n", series->number,
                     series->parent, series->kind, series->flags, series->track, series->name);
    if (record->type == RECORD_SHADER)
        buffer_print(text, "shader %s: %s\n", record->shader.name, record->shader.source);
    if (record->type == RECORD_USES)
        buffer_print(text, "%u arm %d uses %s\n", record->uses.series, record->uses.arm,
                     record->uses.shader);
    if (record->type == RECORD_WARNING)
        buffer_print(text, "warning: %s\n", record->warning);
}

static bool keep(void *context, struct record *record, struct error *err)
{
    (void)err;
    struct saved *saved = context;
    saved->records[record->type]++;
    describe(&saved->text, record);
    if (record->type == RECORD_SAMPLES)
        keep_samples(saved, &record->samples);
    if (record->type == RECORD_READING)
        *(struct reading *)ARRAY_PUSH(saved->readings, saved->reading_count) = record->reading;
    if (record->type == RECORD_LOST)
        saved->lost += record->lost;
    return true;
}

void saved_read(struct saved *saved)
{
    FILE *file = fopen(saved->path, "rb");
    assert_non_null(file);
    struct batch_reader *reader = batch_reader_new();
    uint8_t *batch = malloc(WIRE_MAX_MESSAGE_BYTES);
    for (size_t got; (got = fread(batch, 1, WIRE_HEADER_BYTES, file)) > 0; saved->batches++) {
        struct wire_header header;
        struct error err;
        if (!batch_header(batch, got, &header, &err))
            fail_msg("%s", err.message);
        got += fread(batch + got, 1, header.size - got, file);
        if (!batch_read(reader, batch, got, keep, saved, &err))
            fail_msg("%s", err.message);
    }
    free(batch);
    batch_reader_free(reader);
    fclose(file);
}

struct gear_stats saved_close(struct saved *saved, struct gear_run *run)
{
    struct gear_stats stats;
    bool whole = gear_close(run, &stats);
    saved_read(saved);
    assert_int_equal(whole, stats.lost == 0);
    assert_int_equal(stats.stored, saved->sample_count + saved->reading_count);
    assert_int_equal(stats.lost, saved->lost);
    assert_int_equal(stats.recorded, stats.stored + stats.lost);
    assert_int_equal(saved->records[RECORD_END], 1);
    return stats;
}

void assert_has(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("\"%s\" is not in:\n%.2000s", part, text ? text : "");
}

gear_series name_pass(struct gear_run *run, const char *name)
{
    return gear_name(run, &(struct gear_series_options){.name = name});
}
