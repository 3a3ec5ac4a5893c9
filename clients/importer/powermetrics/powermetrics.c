#include "clients/importer/powermetrics/powermetrics.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#include "clients/importer/core/decimal.h"
#include "clients/importer/core/wall_time.h"
#include "clients/importer/core/xml.h"
#include "common/fields.h"
#include "common/names.h"
#include "common/units.h"

#define SAMPLE_MARK "*** Sampled system activity ("

struct meter {
    struct import *import;
    int64_t origin_ns, last_end_ns; /* Unix times; 0 before the first sample */
    char section[32], key[32];      /* of a property list: the outermost key and the latest */
    char model[64], build[32];      /* "Mac16,6" and "24F74" */

    bool open; /* the rest describes a sample */
    struct wall_time stamp;
    double elapsed_ns, values[STATE_FIELD_COUNT];
};

static void open_sample(struct meter *meter)
{
    meter->open = true;
    meter->stamp.unix_ns = 0;
    meter->elapsed_ns = NAN;
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++)
        meter->values[field] = NAN;
}

/* A sample ends in the second that it is stamped with. Within that, it follows the one before. */
static struct reading place_sample(struct meter *meter)
{
    int64_t stamp_ns = meter->stamp.unix_ns, elapsed_ns = llround(meter->elapsed_ns);
    int64_t start_ns = meter->last_end_ns, end_ns = start_ns + elapsed_ns;
    if (end_ns <= stamp_ns - NS_PER_S || end_ns >= stamp_ns + 2 * NS_PER_S) {
        start_ns = stamp_ns - elapsed_ns;
        end_ns = stamp_ns;
    }
    meter->last_end_ns = end_ns > stamp_ns ? end_ns : stamp_ns;
    if (!meter->origin_ns) {
        meter->origin_ns = start_ns;
        wall_time_start_run(meter->import, (struct wall_time){start_ns, meter->stamp.zoned});
    }
    return (struct reading){.start_ns = start_ns - meter->origin_ns,
                            .end_ns = meter->last_end_ns - meter->origin_ns};
}

static bool close_sample(struct meter *meter, struct error *err)
{
    struct builder *builder = meter->import->builder;
    bool timed = meter->stamp.unix_ns && meter->elapsed_ns >= 1 && meter->elapsed_ns < 1e14;
    if (!meter->open)
        return true;
    meter->open = false;
    builder_tally(builder, "Skipped samples without a time", !timed);
    if (!timed)
        return true;
    if (meter->values[STATE_CLOCK_MHZ] == 0) /* the GPU was off throughout */
        meter->values[STATE_CLOCK_MHZ] = NAN;
    struct reading reading = place_sample(meter);
    for (reading.field = 0; reading.field < STATE_FIELD_COUNT; reading.field++) {
        struct error ignored;
        reading.value = meter->values[reading.field];
        if (!reading_check(&reading, &ignored))
            builder_tally(builder, "Skipped state readings with impossible values", 1);
        else if (!isnan(reading.value) && !builder_reading(builder, reading, err))
            return false;
    }
    return true;
}

static double thermal_of(struct view pressure)
{
    static const char *const WORDS[] = {"nominal", "light|moderate", "heavy", "trapping|sleeping"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (view_among(pressure, WORDS[i]))
            return (double)i;
    }
    return NAN;
}

/* NAN unless the unit follows, so that a number which was cut short never counts. */
static double number_of(struct view text, const char *unit)
{
    struct decimal value;
    size_t size = decimal_read(text = view_trim(text), &value);
    return size && view_starts(view_trim(view_after(text, size)), unit) ? decimal_real(value) : NAN;
}

static bool on_open(void *context, const struct xml_element *element, struct error *err)
{
    (void)err;
    if (element->depth == 0)
        open_sample(context);
    return true;
}

static void take_value(struct meter *meter, const struct xml_element *element)
{
    struct view key = view_of(meter->key), section = view_of(meter->section);
    double number = number_of(element->text, "");
    if (element->depth == 2 && view_is(key, "elapsed_ns"))
        meter->elapsed_ns = number;
    if (element->depth == 2 && view_is(key, "timestamp"))
        wall_time_read(element->text, &meter->stamp);
    if (element->depth == 2 && view_is(key, "hw_model"))
        snprintf(meter->model, sizeof meter->model, "%.*s", VIEW_QUOTED(element->text));
    if (element->depth == 2 && view_is(key, "kern_osversion"))
        snprintf(meter->build, sizeof meter->build, "%.*s", VIEW_QUOTED(element->text));
    if (view_is(key, "thermal_pressure"))
        meter->values[STATE_THERMAL] = thermal_of(element->text);
    if (view_is(key, "gpu_power"))
        meter->values[STATE_POWER_W] = number / 1000;
    if (element->depth == 3 && view_is(section, "gpu") && view_is(key, "freq_hz"))
        meter->values[STATE_CLOCK_MHZ] = number > 1e5 ? number / 1e6 : number; /* mostly in MHz */
    meter->key[0] = '\0';
}

static bool on_close(void *context, const struct xml_element *element, struct error *err)
{
    struct meter *meter = context;
    if (strcmp(element->name, "key") != 0) {
        take_value(meter, element);
        return element->depth > 0 || close_sample(meter, err);
    }
    snprintf(meter->key, sizeof meter->key, "%.*s", VIEW_QUOTED(element->text));
    if (element->depth == 2)
        memcpy(meter->section, meter->key, sizeof meter->key);
    return true;
}

static struct view after_last(struct view text, char mark)
{
    size_t start = text.size;
    while (start > 0 && text.bytes[start - 1] != mark)
        start--;
    return view_after(text, start);
}

/* "Sat Nov  8 15:54:21 2025 +0900) (5021.96ms elapsed) ***" */
static void take_heading(struct meter *meter, struct view heading)
{
    char text[64], iso[80];
    struct tm parts = {0};
    open_sample(meter);
    meter->elapsed_ns = number_of(after_last(heading, '('), "ms") * NS_PER_MS;
    snprintf(text, sizeof text, "%.*s", VIEW_QUOTED(heading));
    const char *zone = strptime(text, "%a %b %d %H:%M:%S %Y", &parts);
    size_t size = zone ? strftime(iso, sizeof iso, "%Y-%m-%d %H:%M:%S", &parts) : 0;
    if (size == 0)
        return;
    snprintf(iso + size, sizeof iso - size, "%.6s", zone + (*zone == ' '));
    wall_time_read(view_of(iso), &meter->stamp);
}

static void take_line(struct meter *meter, struct view line)
{
    struct view value = view_trim(after_last(line, ':'));
    if (view_starts(line, "Machine model:"))
        snprintf(meter->model, sizeof meter->model, "%.*s", VIEW_QUOTED(value));
    if (view_starts(line, "OS version:"))
        snprintf(meter->build, sizeof meter->build, "%.*s", VIEW_QUOTED(value));
    if (view_starts(line, "GPU HW active frequency:") || view_starts(line, "GPU active frequency:"))
        meter->values[STATE_CLOCK_MHZ] = number_of(value, "MHz");
    if (view_starts(line, "GPU 0 average active frequency")) /* Intel */
        meter->values[STATE_CLOCK_MHZ] = number_of(after_last(line, '('), "M");
    if (view_starts(line, "GPU Power:"))
        meter->values[STATE_POWER_W] = number_of(value, "mW") / 1000;
    if (view_starts(line, "GPU die temperature:"))
        meter->values[STATE_TEMPERATURE_C] = number_of(value, "C");
    if (view_starts(line, "Current pressure level:"))
        meter->values[STATE_THERMAL] = thermal_of(value);
}

static bool read_text(struct meter *meter, struct error *err)
{
    struct input *input = meter->import->input;
    for (struct view line; input_line(input, &line, err);) {
        if (!line.bytes)
            return close_sample(meter, err);
        if (input->at == line.bytes + line.size && !view_contains(line, " mW"))
            import_cut_off(meter->import);
        line = view_trim(line);
        if ((view_starts(line, SAMPLE_MARK) || view_starts(line, "*** Summary")) &&
            !close_sample(meter, err))
            return false;
        if (view_starts(line, SAMPLE_MARK))
            take_heading(meter, view_after(line, strlen(SAMPLE_MARK)));
        else
            take_line(meter, line);
    }
    return false;
}

static bool send_device(const struct meter *meter, struct error *err)
{
    struct builder *builder = meter->import->builder;
    char os[sizeof "macOS ()" + sizeof meter->build];
    snprintf(os, sizeof os, "macOS (%s)", meter->build);
    return (!*meter->model ||
            builder_field(builder, field_name(FIELD_MACHINE), meter->model, err)) &&
           (!*meter->build || builder_field(builder, field_name(FIELD_OS), os, err));
}

static bool is_property_list(struct view head)
{
    return view_starts(view_trim(head), "<") && view_contains(head, "<key>elapsed_ns</key>");
}

bool powermetrics_recognises(struct view head)
{
    return is_property_list(head) || view_contains(head, SAMPLE_MARK);
}

bool powermetrics_read(struct import *import, struct error *err)
{
    struct meter meter = {.import = import};
    struct view head;
    if (!import_head(import, &head, err))
        return false;
    bool ok = is_property_list(head) ? xml_read(import, on_open, on_close, &meter, err)
                                     : read_text(&meter, err);
    return ok && send_device(&meter, err);
}
