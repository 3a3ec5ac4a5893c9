#include <inttypes.h>
#include <stdio.h>

#include "clients/importer/core/decimal.h"
#include "clients/importer/xctrace/recording.h"
#include "common/names.h"

static struct cell cell(const struct recording *recording, const char *mnemonic)
{
    for (size_t i = 0; i < recording->column_count; i++) {
        if (view_is(recording_text(recording, recording->mnemonics[i]), mnemonic))
            return recording->cells[i];
    }
    return (struct cell){NO_NUMBER, 0};
}

static struct view text_in(const struct recording *recording, const char *mnemonic)
{
    return recording_text(recording, cell(recording, mnemonic).text);
}

/* Half of the model's range, so that ends and spans stay inside it. */
static int64_t bounded(const struct recording *recording, const char *mnemonic, int64_t otherwise)
{
    int64_t number = cell(recording, mnemonic).number;
    return number >= 0 && number <= MODEL_MAX_VALUE / 2 ? number : otherwise;
}

static bool skip(const struct recording *recording, const char *what)
{
    builder_tally(recording->import->builder, what, 1);
    return true;
}

static bool has_room(const struct recording *recording, struct error *err)
{
    return recording->interval_count + recording->showing_count + recording->encoder_count <
               XCTRACE_MAX_ROWS ||
           error_limit(err, "too many rows; the limit is %d, so record for a shorter time",
                       XCTRACE_MAX_ROWS);
}

static bool find_process(struct recording *recording, uint32_t *out, struct error *err)
{
    struct cell process = cell(recording, "process");
    char id[24] = "";
    if (process.number != NO_NUMBER)
        snprintf(id, sizeof id, "%" PRId64, process.number);
    return processes_add(&recording->processes, recording_text(recording, process.text),
                         view_of(id), out, err);
}

static bool take_interval(struct recording *recording, int64_t start_ns, struct error *err)
{
    if (recording->interval_count && recording->interval_document != recording->document)
        return error_input(err, "a second export of metal-gpu-intervals starts here; import each "
                                "trace on its own");
    recording->interval_document = recording->document;
    if (view_is(text_in(recording, "state"), "Idle"))
        return skip(recording, "Skipped intervals in which the GPU was idle");
    struct interval interval = {
        .start_ns = start_ns,
        .duration_ns = bounded(recording, "duration", DURATION_LOST),
        .frame = bounded(recording, "frame-number", FRAME_NONE),
        .buffer = cell(recording, "cmdbuffer-id").number,
        .encoder = cell(recording, "encoder-id").number,
        .label = cell(recording, "event-label").text,
        .channel = cell(recording, "channel-name").text,
        .gpu = cell(recording, "gpu").text,
    };
    if (!find_process(recording, &interval.process, err))
        return false;
    if (!ARRAY_PUSH(recording->intervals, recording->interval_count))
        return error_memory(err);
    recording->intervals[recording->interval_count - 1] = interval;
    recording->processes.items[interval.process].count++;
    return true;
}

static bool take_encoder(struct recording *recording, int64_t start_ns, struct error *err)
{
    (void)start_ns;
    int64_t id = cell(recording, "encoder-id").number;
    uint32_t index;
    if (id == NO_NUMBER)
        return true;
    if (!dictionary_add(&recording->encoder_ids, DICTIONARY_KEY(id), &index, err) ||
        (index == recording->encoder_count &&
         !ARRAY_PUSH(recording->encoders, recording->encoder_count)))
        return error_memory(err);
    recording->encoders[index] = (struct encoder){cell(recording, "cmdbuffer-label").text,
                                                  cell(recording, "encoder-label").text};
    return true;
}

static bool take_showing(struct recording *recording, int64_t start_ns, struct error *err)
{
    struct showing *showing = ARRAY_PUSH(recording->showings, recording->showing_count);
    if (!showing)
        return error_memory(err);
    *showing = (struct showing){start_ns, bounded(recording, "duration", DURATION_LOST),
                                cell(recording, "display-name").text,
                                strstr(recording->schema, "vsync") != NULL};
    return true;
}

/* A state holds for its row alone: the gaps between rows are unknown. */
static bool add_reading(struct recording *recording, enum state_field field, int64_t start_ns,
                        double value, struct error *err)
{
    int64_t duration_ns = bounded(recording, "duration", -1);
    int64_t end_ns = duration_ns < 0 ? TIME_UNKNOWN : start_ns + duration_ns;
    recording->has_readings = true;
    return builder_reading(recording->import->builder,
                           (struct reading){start_ns, end_ns, value, field}, err);
}

static bool add_word(struct recording *recording, enum state_field field, int64_t start_ns,
                     struct view word, struct error *err)
{
    for (int value = 0; state_word(field, value); value++) {
        if (view_among(word, state_word(field, value)))
            return add_reading(recording, field, start_ns, value, err);
    }
    return skip(recording, "Skipped rows of unknown state");
}

/* Its is-induced column reads Yes where nothing was locked, so that is ignored. */
static bool take_level(struct recording *recording, int64_t start_ns, struct error *err)
{
    int64_t level = cell(recording, "state").number; /* the device's table counts from 1 */
    if (level >= 1 && level <= 3)
        return add_reading(recording, STATE_LEVEL, start_ns, (double)(level - 1), err);
    return add_word(recording, STATE_LEVEL, start_ns, text_in(recording, "gpu-performance-state"),
                    err);
}

static bool take_thermal(struct recording *recording, int64_t start_ns, struct error *err)
{
    if (view_is(text_in(recording, "track-label"), "Induced"))
        return skip(recording, "Skipped thermal states that were asked for rather than seen");
    return add_word(recording, STATE_THERMAL, start_ns, text_in(recording, "thermal-state"), err);
}

static bool take_lock(struct recording *recording, int64_t start_ns, struct error *err)
{
    int64_t enabled = cell(recording, "consistent-state-enabled").number;
    recording->has_lock = recording->has_lock || enabled != NO_NUMBER;
    return enabled == NO_NUMBER ||
           add_reading(recording, STATE_LOCKED, start_ns, enabled != 0, err);
}

static bool take_clock(struct recording *recording, int64_t start_ns, struct error *err)
{
    (void)start_ns, (void)err;
    int64_t unix_ns = cell(recording, "trace-start-time").number;
    if (unix_ns >= YEAR_2001_UNIX_NS)
        builder_clock(recording->import->builder, unix_ns);
    return true;
}

bool tables_take_row(struct recording *recording, struct error *err)
{
    static const struct {
        const char *schema, *start;
        bool (*take)(struct recording *recording, int64_t start_ns, struct error *err);
    } TABLES[] = {
        {"metal-gpu-intervals", "start", take_interval},
        {"metal-application-encoders-list", NULL, take_encoder},
        {"gpu-performance-state-intervals", "start", take_level},
        {"gpu-performance-device-state-intervals", "start", take_level},
        {"gpu-performance-state-info", "timestamp", take_lock},
        {"device-thermal-state-intervals", "start", take_thermal},
        {"displayed-surfaces-interval", "start", take_showing},
        {"display-vsyncs-interval", "timestamp", take_showing},
        {"time-info", NULL, take_clock},
    };
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        if (strcmp(recording->schema, TABLES[i].schema) != 0)
            continue;
        int64_t start_ns = TABLES[i].start ? bounded(recording, TABLES[i].start, -1) : 0;
        if (start_ns < 0)
            return skip(recording, "Skipped rows without a start");
        return has_room(recording, err) && TABLES[i].take(recording, start_ns, err);
    }
    return skip(recording, "Skipped rows of tables that hold neither GPU times nor states");
}
