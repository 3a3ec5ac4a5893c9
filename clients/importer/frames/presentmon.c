#include "clients/importer/frames/presentmon.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "clients/importer/core/decimal.h"
#include "clients/importer/frames/log_sheet.h"
#include "common/units.h"

enum role {
    APPLICATION,
    PROCESS_ID,
    ADDRESS,
    FRAME_TYPE,
    PRESENT_INTERVAL,
    PRESENT_TIME,
    CPU_INTERVAL,
    CPU_START,
    CPU_BUSY,
    CPU_WAIT,
    GPU_BUSY,
    POWER_LIMITED,
    HEAT_LIMITED,
    CURRENT_LIMITED,
    ROLE_COUNT,
};

static const char *const NAMES[ROLE_COUNT] = {
    [APPLICATION] = "application",
    [PROCESS_ID] = "processid",
    [ADDRESS] = "swapchainaddress",
    [FRAME_TYPE] = "frametype",
    [PRESENT_INTERVAL] = "msbetweenpresents",
    [PRESENT_TIME] = "timeindatetime|timeinseconds|timeinms|timeinqpc|qpctime",
    [CPU_INTERVAL] = "frametime|cpuframetime|msbetweenappstart",
    [CPU_START] = ("cpustartdatetime|cpustarttime|cpustarttimeinms|cpustarttimeinseconds|"
                   "cpustartqpc|cpustartqpctime|cpustartqpctimeinms"),
    [CPU_BUSY] = "mscpubusy|cpubusy",
    [CPU_WAIT] = "mscpuwait|cpuwait",
    [GPU_BUSY] = "msgpubusy|gpubusy|msgpuactive",
    [POWER_LIMITED] = "gpupowerlimited",
    [HEAT_LIMITED] = "gputemperaturelimited",
    [CURRENT_LIMITED] = "gpucurrentlimited",
};

/* OCAT's "GPU Core Clock" is left out: it is one figure, not taken during the run. FrameView has
 * a column for each vendor's power, and fills one. */
static const struct {
    enum sensor sensor;
    const char *names;
} SENSORS[] = {
    {SENSOR_CLOCK, "gpufrequency|gpu0clk(mhz)"},
    {SENSOR_MEMORY, "gpumemoryfrequency|vramfrequency|gpu0memclk(mhz)"},
    {SENSOR_TEMPERATURE, "gputemperature|gputemp|gpu0temp(c)"},
    {SENSOR_POWER, "gpupower|nvpwr(w)(api)"},
    {SENSOR_POWER, "amdpwr(w)(api)"},
};

static const char *const DETAILS[DETAIL_COUNT] = {
    [DETAIL_GPU] = "gpu|gpuname",          [DETAIL_OS] = "os",
    [DETAIL_DRIVER] = "basedriverversion", [DETAIL_API] = "runtime|presentruntime",
    [DETAIL_RESOLUTION] = "resolution",
};

struct presentmon {
    struct frame_log log;
    size_t columns[ROLE_COUNT], sensors[COUNT_OF(SENSORS)], details[DETAIL_COUNT];
    bool generates_frames;

    struct swap_chain machine; /* holds the details of CapFrameX's preamble */
    char saved_date[16], saved_time[16];
    double recorded_s;
};

static bool has(const struct csv *row, enum role role)
{
    return log_column(row, NAMES[role]) != LOG_NO_COLUMN;
}

/* Version 2's names could be anyone's, so they need one of PresentMon's own beside them. Every
 * row is asked, so a number settles it first. */
static bool is_header(const struct csv *row)
{
    for (size_t i = 0; i < row->count; i++) {
        if (isdigit((unsigned char)row->cells[i].bytes[0]))
            return false;
    }
    bool timed = has(row, CPU_INTERVAL) || (has(row, CPU_BUSY) && has(row, CPU_WAIT));
    return row->count > 1 &&
           (has(row, PRESENT_INTERVAL) || (timed && (has(row, PROCESS_ID) || has(row, ADDRESS))));
}

static void take_header(void *context, const struct csv *row)
{
    struct presentmon *reader = context;
    for (enum role role = 0; role < ROLE_COUNT; role++)
        reader->columns[role] = log_column(row, NAMES[role]);
    for (size_t i = 0; i < COUNT_OF(SENSORS); i++)
        reader->sensors[i] = log_column(row, SENSORS[i].names);
    for (enum detail detail = 0; detail < DETAIL_COUNT; detail++)
        reader->details[detail] = log_column(row, DETAILS[detail]);
    reader->log.times_are_ends =
        has(row, PRESENT_TIME) && (has(row, PRESENT_INTERVAL) || !has(row, CPU_START));
}

/* CapFrameX opens with lines such as "//GPU=Example 100". */
static bool take_preamble(void *context, const struct log_sheet *sheet, struct error *err)
{
    struct presentmon *reader = context;
    struct view line = sheet->csv.cells[0];
    const char *equals = strchr(line.bytes, '=');
    if (!view_starts(line, "//") || !equals)
        return true;
    struct view key = {line.bytes + 2, (size_t)(equals - line.bytes) - 2};
    struct view value = view_trim(view_of(equals + 1));
    struct decimal seconds;
    if (view_is(key, "CreationDate"))
        snprintf(reader->saved_date, sizeof reader->saved_date, "%s", value.bytes);
    if (view_is(key, "CreationTime"))
        snprintf(reader->saved_time, sizeof reader->saved_time, "%s", value.bytes);
    if (view_is(key, "RecordTime") && decimal_read(value, &seconds))
        reader->recorded_s = fmin(fmax(decimal_real(seconds), 0), 1e6);
    for (enum detail detail = 0; detail < DETAIL_API; detail++) {
        if (log_column(&(struct csv){.cells = &key, .count = 1}, DETAILS[detail]) == 0)
            return view_is(value, "-") || frame_log_describe(&reader->machine, detail, value, err);
    }
    return true;
}

static bool describe(const struct presentmon *reader, const struct log_sheet *sheet,
                     struct swap_chain *chain, struct error *err)
{
    for (enum detail detail = 0; detail < DETAIL_COUNT; detail++) {
        const char *given = reader->machine.details[detail];
        struct view value = given ? view_of(given) : log_text(sheet, reader->details[detail]);
        bool vague = detail == DETAIL_API && view_among(value, "dxgi|other");
        if (!vague && !frame_log_describe(chain, detail, value, err))
            return false;
    }
    return true;
}

static double read_time(struct presentmon *reader, const struct log_sheet *sheet)
{
    struct frame_log *log = &reader->log;
    size_t column = reader->columns[log->times_are_ends ? PRESENT_TIME : CPU_START];
    struct wall_time time;
    if (!wall_time_read(csv_cell(&sheet->csv, column), &time))
        return log_number(sheet, column);
    log->zero = log->zero.unix_ns ? log->zero : time;
    log->unit_ns = 1;
    return (double)(time.unix_ns - log->zero.unix_ns);
}

/* Once frames are generated, the time between presents is no longer the program's frame time. */
static bool read_durations(const struct presentmon *reader, const struct log_sheet *sheet,
                           int64_t *durations_ns, struct error *err)
{
    const size_t *columns = reader->columns;
    if (!log_duration(sheet, columns[GPU_BUSY], UNIT_MS, &durations_ns[MEASURE_GPU], err) ||
        !log_duration(sheet, columns[CPU_BUSY], UNIT_MS, &durations_ns[MEASURE_CPU], err))
        return false;
    int64_t *interval_ns = &durations_ns[MEASURE_INTERVAL], busy_ns = durations_ns[MEASURE_CPU];
    bool by_cpu = columns[CPU_INTERVAL] != LOG_NO_COLUMN &&
                  (reader->generates_frames || columns[PRESENT_INTERVAL] == LOG_NO_COLUMN);
    size_t column = columns[by_cpu ? CPU_INTERVAL : PRESENT_INTERVAL];
    if (column != LOG_NO_COLUMN)
        return log_duration(sheet, column, UNIT_MS, interval_ns, err);

    if (!log_duration(sheet, columns[CPU_WAIT], UNIT_MS, interval_ns, err))
        return false;
    *interval_ns = *interval_ns < 0 || busy_ns < 0 ? DURATION_LOST : *interval_ns + busy_ns;
    return true;
}

static double read_throttle(const struct presentmon *reader, const struct log_sheet *sheet)
{
    double heat = log_number(sheet, reader->columns[HEAT_LIMITED]);
    double power = log_number(sheet, reader->columns[POWER_LIMITED]);
    if (heat > 0 || power > 0)
        return heat > 0 ? THROTTLE_THERMAL : THROTTLE_POWER;
    if (log_number(sheet, reader->columns[CURRENT_LIMITED]) > 0)
        return THROTTLE_OTHER;
    return heat == 0 || power == 0 ? THROTTLE_NONE : NAN;
}

static bool is_skipped(struct presentmon *reader, const struct log_sheet *sheet)
{
    const char *what = NULL;
    size_t id = reader->columns[PROCESS_ID];
    if (!view_among(log_text(sheet, reader->columns[FRAME_TYPE]),
                    "|application|unspecified|notset"))
        what = "Skipped frames that a driver or an upscaler generated";
    reader->generates_frames = reader->generates_frames || what;
    if (id != LOG_NO_COLUMN && isnan(log_number(sheet, id)))
        what = "Skipped rows without a process id";
    if (what)
        builder_tally_line(sheet->import->builder, what, sheet->csv.line);
    return what != NULL;
}

static bool take_row(void *context, const struct log_sheet *sheet, struct error *err)
{
    struct presentmon *reader = context;
    const size_t *columns = reader->columns;
    struct swap_chain *chain;
    struct logged_frame *frame;
    if (is_skipped(reader, sheet))
        return true;
    if (!frame_log_chain(&reader->log, log_text(sheet, columns[APPLICATION]),
                         log_text(sheet, columns[PROCESS_ID]), log_text(sheet, columns[ADDRESS]),
                         &chain, err) ||
        !frame_log_frame(&reader->log, chain, &frame, err))
        return false;
    frame->time = read_time(reader, sheet);
    for (size_t i = 0; i < COUNT_OF(SENSORS); i++)
        frame_log_sense(&reader->log, frame, SENSORS[i].sensor,
                        log_number(sheet, reader->sensors[i]));
    frame_log_sense(&reader->log, frame, SENSOR_THROTTLE, read_throttle(reader, sheet));
    return read_durations(reader, sheet, frame->durations_ns, err) &&
           describe(reader, sheet, chain, err);
}

/* CapFrameX dates a log when it saves it, which is as the recording ends. */
static void date_by_preamble(struct presentmon *reader)
{
    char text[sizeof reader->saved_date + sizeof reader->saved_time];
    snprintf(text, sizeof text, "%s %s", reader->saved_date, reader->saved_time);
    if (!reader->log.zero.unix_ns && wall_time_read(view_of(text), &reader->log.zero))
        reader->log.zero.unix_ns -= llround(reader->recorded_s * NS_PER_S);
}

bool presentmon_recognises(struct view head)
{
    return log_sheet_recognises(head, is_header);
}

bool presentmon_read(struct import *import, struct error *err)
{
    static const struct log_reader READER = {
        is_header, "Application,ProcessID,MsBetweenPresents", take_preamble, take_header, take_row,
    };
    struct presentmon reader = {.log = {.import = import, .gpu_name = "GPU busy"}};
    bool ok = log_sheet_read(import, &READER, &reader, err);
    date_by_preamble(&reader);
    ok = ok && frame_log_send(&reader.log, err);
    swap_chain_free(&reader.machine);
    frame_log_free(&reader.log);
    return ok;
}
