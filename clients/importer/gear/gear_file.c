#include "clients/importer/gear/gear_file.h"

#include <inttypes.h>
#include <stdlib.h>

#include "clients/importer/core/dictionary.h"
#include "common/batch.h"

enum {
    MAX_WRITERS = 10000,
    MAX_SERIES_NUMBERS = 10 * MODEL_MAX_SERIES,
};

struct saved_writer {
    uint32_t sequence; /* of its latest batch */
    int64_t shift_ns;
    bool ended;
};

struct series_key {
    uint32_t writer, number;
};

struct saved_series {
    uint32_t number; /* in the builder */
    bool own_clock;
};

struct gear_file {
    struct import *import;
    struct batch_reader *reader;
    struct dictionary runs;
    uint32_t wanted_run;    /* from 0, in order of first sight */
    int64_t origin_unix_ns; /* the first clock, or TIME_UNKNOWN */
    struct dictionary writer_ids, series_keys;
    struct saved_writer *writers;
    size_t writer_count;
    struct saved_series *series;
    size_t series_count;
    uint32_t writer; /* whose batch is being read */
};

static bool find_series(const struct gear_file *file, uint32_t number, struct saved_series *out,
                        struct error *err)
{
    struct series_key key = {file->writer, number};
    uint32_t index;
    if (!dictionary_find(&file->series_keys, DICTIONARY_KEY(key), &index))
        return error_input(err, "series %" PRIu32 " was not declared earlier", number);
    *out = file->series[index];
    return true;
}

static bool add_series(struct gear_file *file, const struct series_record *record,
                       struct error *err)
{
    struct saved_series parent = {0}, added = {.own_clock = record->flags & SERIES_OWN_CLOCK};
    if (record->parent && !find_series(file, record->parent, &parent, err))
        return false;
    struct series_spec spec = {
        parent.number, record->kind, record->track, record->name, record->flags, 0,
    };
    struct series_key key = {file->writer, record->number};
    uint32_t index;
    if (!builder_series(file->import->builder, &spec, &added.number, err) ||
        !dictionary_add(&file->series_keys, DICTIONARY_KEY(key), &index, err))
        return false;
    if (index < file->series_count)
        return file->series[index].number == added.number ||
               error_input(err, "the number %" PRIu32 " is given to two series", record->number);
    if (index == MAX_SERIES_NUMBERS)
        return error_limit(err, "too many series numbers; the limit is %d", MAX_SERIES_NUMBERS);
    struct saved_series *series = ARRAY_PUSH(file->series, file->series_count);
    if (!series)
        return error_memory(err);
    *series = added;
    return true;
}

static bool shift(const struct gear_file *file, int64_t *time_ns, struct error *err)
{
    if (*time_ns == TIME_UNKNOWN)
        return true;
    if (__builtin_add_overflow(*time_ns, file->writers[file->writer].shift_ns, time_ns) ||
        *time_ns < -MODEL_MAX_VALUE || *time_ns > MODEL_MAX_VALUE)
        return error_input(err, "the writer's clock puts a time more than 104 days from the "
                                "run's start");
    return true;
}

static bool add_samples(struct gear_file *file, struct samples_record *record, struct error *err)
{
    struct saved_series series;
    if (!find_series(file, record->series, &series, err))
        return false;
    struct samples *samples = &record->columns;
    for (size_t i = 0; samples->starts_ns && !series.own_clock && i < samples->count; i++) {
        if (!shift(file, &samples->starts_ns[i], err))
            return false;
    }
    return builder_samples(file->import->builder, series.number, samples, err);
}

static bool add_uses(struct gear_file *file, struct uses_record uses, struct error *err)
{
    struct saved_series series;
    if (!find_series(file, uses.series, &series, err))
        return false;
    uses.series = series.number;
    return builder_uses(file->import->builder, &uses, err);
}

static void set_clock(struct gear_file *file, int64_t origin_unix_ns)
{
    if (file->origin_unix_ns == TIME_UNKNOWN) {
        file->origin_unix_ns = origin_unix_ns;
        builder_clock(file->import->builder, origin_unix_ns);
    }
    file->writers[file->writer].shift_ns = origin_unix_ns - file->origin_unix_ns;
}

static bool end_writer(struct gear_file *file, enum outcome outcome, struct error *err)
{
    file->writers[file->writer].ended = true;
    for (size_t i = 0; outcome == OUTCOME_PROGRAM_STOPPED && i < file->writer_count; i++)
        file->writers[i].ended = true;
    if (outcome == OUTCOME_INTERRUPTED)
        builder_interrupt(file->import->builder);
    return outcome != OUTCOME_DISCARD ||
           error_input(err, "the program that wrote these batches failed, and discarded them");
}

static bool visit(void *context, struct record *record, struct error *err)
{
    struct gear_file *file = context;
    struct builder *builder = file->import->builder;
    switch (record->type) {
    case RECORD_FIELD:
        return builder_field(builder, record->field.key, record->field.value, err);
    case RECORD_SERIES:
        return add_series(file, &record->series, err);
    case RECORD_SHADER:
        return builder_shader(builder, &record->shader, err);
    case RECORD_USES:
        return add_uses(file, record->uses, err);
    case RECORD_SAMPLES:
        return add_samples(file, &record->samples, err);
    case RECORD_READING:
        return shift(file, &record->reading.start_ns, err) &&
               shift(file, &record->reading.end_ns, err) &&
               builder_reading(builder, record->reading, err);
    case RECORD_END:
        return end_writer(file, record->outcome, err);
    case RECORD_CLOCK:
        set_clock(file, record->origin_unix_ns);
        break;
    case RECORD_LOST:
        builder_lost(builder, record->lost);
        break;
    case RECORD_WARNING:
        builder_warn(builder, "%s", record->warning);
        break;
    case RECORD_UNKNOWN:
        builder_tally(builder, "Skipped records from a later release of samegear", 1);
        break;
    case RECORD_ATTACH: /* only the user's `into` may change another run */
        break;
    }
    return true;
}

static bool choose_writer(struct gear_file *file, const struct wire_header *header,
                          struct error *err)
{
    if (!dictionary_add(&file->writer_ids, DICTIONARY_KEY(header->writer), &file->writer, err))
        return false;
    if (file->writer == MAX_WRITERS)
        return error_limit(err, "too many writers; the limit is %d", MAX_WRITERS);
    return file->writer < file->writer_count || ARRAY_PUSH(file->writers, file->writer_count) ||
           error_memory(err);
}

static bool read_batch(struct gear_file *file, const struct wire_header *header, struct error *err)
{
    uint32_t run;
    if (!dictionary_add(&file->runs, DICTIONARY_KEY(header->run), &run, err))
        return false;
    if (run != file->wanted_run)
        return true;
    if (!choose_writer(file, header, err))
        return false;
    struct saved_writer *writer = &file->writers[file->writer];
    if (header->sequence <= writer->sequence)
        return true; /* a repeat, or a ping */
    if (header->sequence != writer->sequence + 1)
        return error_input(err,
                           "batch %" PRIu32 " is missing before batch %" PRIu32
                           "; import the whole file, with its parts in order",
                           writer->sequence + 1, header->sequence);
    writer->sequence++;
    return batch_read(file->reader, file->import->input->at, header->size, visit, file, err);
}

/* Stops before a batch that is not whole. */
static bool read_batches(struct gear_file *file, struct input *input, struct error *err)
{
    for (struct wire_header header;; input->at += header.size) {
        if (!input_need(input, WIRE_HEADER_BYTES, err))
            return false;
        if (input_size(input) < WIRE_HEADER_BYTES)
            return true;
        if (!batch_header(input->at, input_size(input), &header, err) ||
            !input_need(input, header.size, err))
            return false;
        if (input_size(input) < header.size)
            return true;
        if (!read_batch(file, &header, err))
            return false;
    }
}

static void note_unfinished(struct gear_file *file)
{
    if (input_size(file->import->input) > 0) {
        import_cut_off(file->import);
        return;
    }
    for (size_t i = 0; i < file->writer_count; i++) {
        if (file->writers[i].ended || file->writers[i].sequence == 0)
            continue;
        builder_warn(file->import->builder, "A program stopped before it closed the run.");
        builder_interrupt(file->import->builder);
    }
}

/* Clients append, so a program that ran twice leaves two runs. Guessing could pick a stale one. */
static bool check_choice(const struct gear_file *file, const char *nth, struct error *err)
{
    size_t count = file->runs.count;
    if (count == 0)
        return error_input(err, "the file is cut off inside its first batch");
    if (nth ? file->wanted_run < count : count == 1)
        return true;
    return error_input(err,
                       "the file holds %zu run%s; choose with --nth, from 1 to %zu for the latest",
                       count, count == 1 ? "" : "s", count);
}

bool gear_file_recognises(struct view head)
{
    /* The version is no letter, unlike what follows in a CSV file that opens with "GEARBOX". */
    return view_starts(head, WIRE_MAGIC) && head.size > 4 && (unsigned char)head.bytes[4] < '\t';
}

bool gear_file_read(struct import *import, struct error *err)
{
    struct gear_file file = {import, batch_reader_new(), .origin_unix_ns = TIME_UNKNOWN};
    if (!file.reader)
        return error_memory(err);
    const char *nth = import_setting(import, "nth");
    file.wanted_run = nth ? (uint32_t)strtoul(nth, NULL, 10) - 1 : 0;
    bool ok = read_batches(&file, import->input, err) ||
              error_at(err, "byte %" PRId64, input_offset(import->input));
    ok = ok && check_choice(&file, nth, err);
    note_unfinished(&file);
    dictionary_free(&file.runs);
    batch_reader_free(file.reader);
    dictionary_free(&file.writer_ids);
    dictionary_free(&file.series_keys);
    free(file.writers);
    free(file.series);
    return ok;
}
