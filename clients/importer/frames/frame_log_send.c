#include <math.h>

#include "clients/importer/frames/swap_chains.h"
#include "clients/importer/trace/clean_name.h"
#include "common/fields.h"

static bool is_ever_positive(const struct swap_chain *chain, enum measure measure)
{
    for (size_t i = 0; i < chain->count; i++) {
        if (chain->frames[i].durations_ns[measure] > 0)
            return true;
    }
    return false;
}

/* Busy times are sums of scattered pieces, so only the interval has starts. A column of zeros was
 * not measured, and would make any two runs the same. */
static bool send_measure(struct frame_log *log, const struct swap_chain *chain, const char *track,
                         enum measure measure, struct error *err)
{
    const struct series_spec specs[MEASURE_COUNT] = {
        {0, KIND_FRAME, track, "Frame interval", 0, COLUMN_FRAMES | COLUMN_STARTS},
        {0, KIND_PASS, track, log->gpu_name, 0, COLUMN_FRAMES},
        {0, KIND_CPU, track, "CPU busy", 0, COLUMN_FRAMES},
    };
    uint32_t series;
    if (measure != MEASURE_INTERVAL && !is_ever_positive(chain, measure) &&
        !is_ever_positive(&log->chains[0], measure))
        return true;
    bool ok = builder_series(log->import->builder, &specs[measure], &series, err);
    for (size_t i = 0; ok && i < chain->count; i++) {
        const struct logged_frame *frame = &chain->frames[i];
        struct sample sample = {frame->durations_ns[measure], llround(frame->time), (int64_t)i, 0};
        ok = builder_sample(log->import->builder, series, sample, err);
    }
    return ok;
}

/* Addresses and ids change with every launch, so a program's swap chains are told apart by rank. */
static void name_track(const struct frame_log *log, size_t index, struct buffer *out)
{
    const struct process *processes = log->processes.items;
    const char *name = processes[log->chains[index].process].name;
    size_t rank = 1;
    for (size_t i = 0; i < index; i++)
        rank += strcmp(processes[log->chains[i].process].name, name) == 0;
    clean_name(view_of(name), out);
    if (rank > 1)
        buffer_print(out, " #%zu", rank);
}

static bool send_chain(struct frame_log *log, size_t index, bool alone, struct error *err)
{
    struct buffer track = {0};
    if (!alone)
        name_track(log, index, &track);
    bool ok = !track.failed || error_memory(err);
    for (enum measure measure = 0; ok && measure < MEASURE_COUNT; measure++)
        ok = send_measure(log, &log->chains[index], buffer_text(&track), measure, err);
    buffer_free(&track);
    return ok;
}

static bool send_readings(struct builder *builder, const struct swap_chain *chain,
                          struct error *err)
{
    for (size_t i = 0; i < chain->count; i++) {
        const struct logged_frame *frame = &chain->frames[i];
        for (enum sensor sensor = 0; sensor < SENSOR_COUNT; sensor++) {
            int32_t value = frame->sensors[sensor];
            if (!builder_poll(builder, sensor_field(sensor), llround(frame->time),
                              value == SENSOR_UNKNOWN ? NAN : value / 1000.0, err))
                return false;
        }
    }
    return true;
}

/* The machine may be described on another swap chain's row, but the program may not. */
static bool send_details(const struct frame_log *log, struct error *err)
{
    const char *const keys[DETAIL_COUNT] = {
        field_name(FIELD_GPU),
        field_name(FIELD_OS),
        field_name(FIELD_DRIVER),
        field_name(FIELD_API),
        (FIELD_CONDITION_PREFIX "resolution"),
    };
    for (enum detail detail = 0; detail < DETAIL_COUNT; detail++) {
        const char *value = log->chains[0].details[detail];
        for (size_t i = 1; !value && detail < DETAIL_API && i < log->chain_count; i++)
            value = log->chains[i].details[detail];
        if (value && !builder_field(log->import->builder, keys[detail], value, err))
            return false;
    }
    return true;
}

bool frame_log_send(struct frame_log *log, struct error *err)
{
    size_t count;
    if (log->frame_count == 0)
        return error_input(err, "the log has no frames; record while the program draws");
    if (!swap_chains_choose(log, &count, err))
        return false;
    if (!is_ever_positive(&log->chains[0], MEASURE_INTERVAL))
        return error_input(err, "every frame time in the log is missing or 0; record it again");

    int64_t offset_ns = swap_chains_place(log, count);
    if (log->zero.unix_ns)
        wall_time_start_run(log->import,
                            (struct wall_time){log->zero.unix_ns + offset_ns, log->zero.zoned});
    for (size_t i = 0; i < count; i++) {
        if (!send_chain(log, i, count == 1, err))
            return false;
    }
    return send_details(log, err) && send_readings(log->import->builder, &log->chains[0], err);
}
