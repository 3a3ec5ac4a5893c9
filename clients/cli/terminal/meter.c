#include "clients/cli/terminal/meter.h"

#include <math.h>

#include "common/system.h"
#include "common/units.h"

#define FIRST_AFTER_NS (250 * NS_PER_MS)
#define REDRAW_NS (100 * NS_PER_MS)
enum {
    BAR_COLUMNS = 20,
};

struct meter meter_start(struct printer *printer, const char *name, int64_t total_bytes)
{
    return (struct meter){printer, name, total_bytes, system_monotonic_ns() + FIRST_AFTER_NS,
                          false};
}

void meter_bar(double share, int columns, struct buffer *line)
{
    for (int i = 0; i < columns; i++)
        buffer_print(line, "%s", i + 1 <= share * columns ? "█" : "░");
}

/* A line that wrapped could not be erased. */
void meter_draw(struct printer *printer, const char *text)
{
    struct buffer line = {0};
    glyphs_shorten(printer->locale, text, printer->columns > 1 ? printer->columns - 1 : SIZE_MAX,
                   &line);
    print_erase(printer);
    print_text(printer, STYLE_PLAIN, "%s", buffer_text(&line));
    printer_show(printer);
    buffer_free(&line);
}

static void describe(const struct meter *meter, int64_t done_bytes, struct buffer *line)
{
    if (meter->total_bytes > 0) {
        double share = fmin(1, (double)done_bytes / (double)meter->total_bytes);
        meter_bar(share, BAR_COLUMNS, line);
        buffer_print(line, " %3.0f%%  ", floor(100 * share));
    }
    buffer_print(line, "%.1f MB  ", (double)done_bytes / 1e6);
    glyphs_escape(meter->name, line);
}

void meter_update(struct meter *meter, int64_t done_bytes)
{
    struct printer *printer = meter->printer;
    if (!printer->terminal || printer->columns < 2 || system_monotonic_ns() < meter->due_ns)
        return;
    meter->due_ns = system_monotonic_ns() + REDRAW_NS;
    meter->shown = true;

    struct buffer line = {0};
    describe(meter, done_bytes, &line);
    meter_draw(printer, buffer_text(&line));
    buffer_free(&line);
}

void meter_stop(struct meter *meter)
{
    if (!meter->shown)
        return;
    print_erase(meter->printer);
    printer_show(meter->printer);
}
