#include "clients/importer/frames/mangohud.h"

#include <math.h>

#include "clients/importer/core/decimal.h"
#include "clients/importer/frames/log_sheet.h"
#include "clients/importer/table/sheet.h"
#include "common/units.h"

static const char *const SENSORS[] = {
    [SENSOR_CLOCK] = "gpucoreclock",
    [SENSOR_MEMORY] = "gpumemclock",
    [SENSOR_TEMPERATURE] = "gputemp",
    [SENSOR_POWER] = "gpupower",
};

struct mangohud {
    struct frame_log log;
    struct swap_chain *chain;
    size_t fps, frame_time, elapsed, sensors[COUNT_OF(SENSORS)];
    enum time_unit unit;
    bool system_follows; /* the last row was the header of the system's details */
};

static bool is_header(const struct csv *row)
{
    return log_column(row, "frametime") != LOG_NO_COLUMN &&
           log_column(row, "fps") != LOG_NO_COLUMN &&
           log_column(row, "gpuload|cpuload|gpucoreclock") != LOG_NO_COLUMN;
}

static void take_header(void *context, const struct csv *row)
{
    struct mangohud *reader = context;
    reader->fps = log_column(row, "fps");
    reader->frame_time = log_column(row, "frametime");
    reader->elapsed = log_column(row, "elapsed");
    for (size_t i = 0; i < COUNT_OF(SENSORS); i++)
        reader->sensors[i] = log_column(row, SENSORS[i]);
}

/* The line is os,cpu,gpu,ram,kernel,driver, unquoted even where the GPU's name has commas. The
 * size of the memory shows where that name ends. */
static bool take_system(struct mangohud *reader, const struct log_sheet *sheet, struct error *err)
{
    size_t ram = 3;
    while (ram < sheet->csv.count && !(log_number(sheet, ram) > 1e5))
        ram++;
    ram = ram < sheet->csv.count ? ram : 3;
    struct buffer gpu = {0};
    for (size_t i = 2; i < ram; i++)
        buffer_print(&gpu, "%s%s", i > 2 ? ", " : "", log_text(sheet, i).bytes);
    bool ok = frame_log_describe(reader->chain, DETAIL_GPU, view_of_buffer(&gpu), err) &&
              frame_log_describe(reader->chain, DETAIL_OS, log_text(sheet, 0), err) &&
              frame_log_describe(reader->chain, DETAIL_DRIVER, log_text(sheet, ram + 2), err);
    buffer_free(&gpu);
    return ok;
}

static bool opens_system(const struct csv *row)
{
    return view_among(row->cells[0], "os") && log_column(row, "gpu") == 2;
}

static bool take_preamble(void *context, const struct log_sheet *sheet, struct error *err)
{
    struct mangohud *reader = context;
    bool follows_header = reader->system_follows;
    reader->system_follows = opens_system(&sheet->csv);
    return !follows_header || take_system(reader, sheet, err);
}

/* Old versions wrote microseconds, which the frame rate beside them gives away. */
static void settle_unit(struct mangohud *reader, const struct log_sheet *sheet)
{
    double second = log_number(sheet, reader->fps) * log_number(sheet, reader->frame_time);
    if (second > 0)
        reader->unit = second > 3e4 ? UNIT_US : UNIT_MS;
}

static bool holds_words(const struct log_sheet *sheet, size_t column)
{
    struct view cell = log_text(sheet, column);
    return cell.size > 0 && !cell_is_value(cell);
}

static bool take_row(void *context, const struct log_sheet *sheet, struct error *err)
{
    struct mangohud *reader = context;
    struct swap_chain *chain = reader->chain;
    if (holds_words(sheet, reader->fps) && holds_words(sheet, reader->frame_time)) {
        builder_tally_line(sheet->import->builder, "Skipped system details of a second log",
                           sheet->csv.line);
        return true;
    }
    double elapsed_ns = log_number(sheet, reader->elapsed);
    if (!sheet->csv.terminated && reader->elapsed != LOG_NO_COLUMN && chain->count > 0 &&
        !(elapsed_ns >= chain->frames[chain->count - 1].time)) {
        import_cut_off(sheet->import);
        return true;
    }

    struct logged_frame *frame;
    if (!frame_log_frame(&reader->log, chain, &frame, err))
        return false;
    frame->time = elapsed_ns;
    for (enum sensor sensor = 0; sensor < COUNT_OF(SENSORS); sensor++)
        frame_log_sense(&reader->log, frame, sensor, log_number(sheet, reader->sensors[sensor]));
    settle_unit(reader, sheet);
    return log_number(sheet, reader->frame_time) == 0 ||
           log_duration(sheet, reader->frame_time, reader->unit,
                        &frame->durations_ns[MEASURE_INTERVAL], err);
}

/* Where every frame has a row, the step from one row to the next is its frame time. */
static void warn_if_sampled(const struct mangohud *reader)
{
    const struct swap_chain *chain = reader->chain;
    double steps_ns = 0, frames_ns = 0, count = 0;
    for (size_t i = 1; i < chain->count; i++) {
        double step_ns = chain->frames[i].time - chain->frames[i - 1].time;
        int64_t frame_ns = chain->frames[i].durations_ns[MEASURE_INTERVAL];
        if (step_ns > 0 && frame_ns > 0) {
            steps_ns += step_ns;
            frames_ns += (double)frame_ns;
            count++;
        }
    }
    if (count > 0 && fabs(steps_ns / frames_ns - 1) > 0.2)
        builder_warn(reader->log.import->builder,
                     "MangoHud wrote a row every %s and not for every frame, so counts and totals "
                     "are of rows, and hitches may be missing. Record with log_interval=0.",
                     duration_text(steps_ns / count).text);
}

bool mangohud_recognises(struct view head)
{
    return log_sheet_recognises(head, is_header);
}

bool mangohud_read(struct import *import, struct error *err)
{
    static const struct log_reader READER = {
        is_header, "fps,frametime,gpu_load,elapsed", take_preamble, take_header, take_row,
    };
    struct mangohud reader = {
        .log = {.import = import, .unit_ns = 1, .times_are_ends = true},
        .unit = UNIT_MS,
    };
    struct view none = view_of("");
    bool ok = frame_log_chain(&reader.log, none, none, none, &reader.chain, err) &&
              log_sheet_read(import, &READER, &reader, err);
    if (ok)
        warn_if_sampled(&reader);
    ok = ok && frame_log_send(&reader.log, err);
    frame_log_free(&reader.log);
    return ok;
}
