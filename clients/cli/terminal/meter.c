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

static void describe(const struct meter *meter, int64_t done_bytes, struct buffer *line)
{
    if (meter->total_bytes > 0) {
        double share = fmin(1, (double)done_bytes / (double)meter->total_bytes);
        for (int i = 0; i < BAR_COLUMNS; i++)
            buffer_print(line, "%s", i + 1 <= share * BAR_COLUMNS ? "█" : "░");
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

    /* A line that wrapped could not be erased. */
    struct buffer whole = {0}, line = {0};
    describe(meter, done_bytes, &whole);
    glyphs_shorten(printer->locale, buffer_text(&whole), printer->columns - 1, &line);
    print_erase(printer);
    print_text(printer, STYLE_PLAIN, "%s", buffer_text(&line));
    printer_show(printer);
    buffer_free(&whole);
    buffer_free(&line);
}

void meter_stop(struct meter *meter)
{
    if (!meter->shown)
        return;
    print_erase(meter->printer);
    printer_show(meter->printer);
}
