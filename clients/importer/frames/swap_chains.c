#include "clients/importer/frames/swap_chains.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "common/units.h"

enum {
    MAX_LISTED = 6,
    UNIT_STEPS = 256,
    USUAL_TICK_NS = 100, /* of QueryPerformanceCounter */
};

void address_normalise(struct view address, char out[ADDRESS_BYTES])
{
    if (view_starts(address, "0x") || view_starts(address, "0X"))
        address = view_after(address, 2);
    while (address.size > 1 && address.bytes[0] == '0')
        address = view_after(address, 1);
    memset(out, 0, ADDRESS_BYTES);
    for (size_t i = 0; i < address.size && i + 1 < ADDRESS_BYTES; i++)
        out[i] = (char)toupper((unsigned char)address.bytes[i]);
}

static int busiest_first(const void *left, const void *right)
{
    const struct swap_chain *a = left, *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->process != b->process ? (a->process > b->process ? 1 : -1)
                                    : strcmp(a->address, b->address);
}

/* Of the first `count`, moves those of kept processes, and at that address, to the front. */
static size_t move_forward(struct frame_log *log, size_t count, const char *address)
{
    size_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        struct swap_chain chain = log->chains[i];
        if (!log->processes.items[chain.process].kept ||
            (address && strcmp(chain.address, address) != 0))
            continue;
        log->chains[i] = log->chains[moved];
        log->chains[moved++] = chain;
    }
    return moved;
}

static void list(const struct swap_chain *chains, size_t count, struct buffer *out)
{
    for (size_t i = 0; i < count && i < MAX_LISTED; i++)
        buffer_print(out, "%s0x%s (frames: %zu)", i ? ", " : "", chains[i].address,
                     chains[i].count);
    buffer_print(out, "%s", count > MAX_LISTED ? " and more" : "");
}

static bool choose_among(struct frame_log *log, size_t *count, struct error *err)
{
    const char *wanted = import_setting(log->import, "swap_chain");
    char address[ADDRESS_BYTES];
    address_normalise(view_of(wanted ? wanted : ""), address);
    struct buffer text = {0};
    size_t matches = wanted ? move_forward(log, *count, address) : *count;
    size_t kept = import_switch(log->import, "all") ? matches : matches > 0;
    list(log->chains + kept, *count - kept, &text);
    if (kept == 0)
        error_input(err, "no swap chain is at \"%.80s\"; choose one of %s", wanted,
                    buffer_text(&text));
    else if (kept < *count)
        builder_warn(log->import->builder,
                     "Kept the swap chain 0x%s (frames: %zu), and left out %s. Choose with "
                     "--swap-chain or --all.",
                     log->chains[0].address, log->chains[0].count, buffer_text(&text));
    buffer_free(&text);
    *count = kept;
    return kept > 0;
}

bool swap_chains_choose(struct frame_log *log, size_t *count, struct error *err)
{
    struct process_choice choice = {.counted = "frames", .busiest_wins = true};
    if (!processes_choose(&log->processes, log->import, choice, err))
        return false;
    qsort(log->chains, log->chain_count, sizeof *log->chains, busiest_first);
    *count = move_forward(log, log->chain_count, NULL);
    return choose_among(log, count, err);
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double interval_of(const struct logged_frame *frame)
{
    return fmax((double)frame->durations_ns[MEASURE_INTERVAL], 0);
}

/* No header gives the rate of ticks, and under --qpc_time_ms PresentMon writes milliseconds as
 * TimeInSeconds. So the unit is read off the intervals. A row that was left out makes a step look
 * long, which is why a high quantile counts. NAN if the times seldom advance. */
static double find_unit_ns(const struct swap_chain *chain, bool times_are_ends)
{
    double units[UNIT_STEPS];
    size_t count = 0, stalls = 0;
    for (size_t i = 1; i < chain->count && count < UNIT_STEPS; i++) {
        double step = chain->frames[i].time - chain->frames[i - 1].time;
        double interval_ns = interval_of(&chain->frames[times_are_ends ? i : i - 1]);
        if (step > 0 && interval_ns > 0)
            units[count++] = interval_ns / step;
        stalls += step <= 0;
    }
    if (count <= stalls)
        return NAN;
    qsort(units, count, sizeof *units, ascending);
    double unit_ns = units[count * 3 / 4];
    if (unit_ns > 3e4)
        return unit_ns > 3e7 ? NS_PER_S : NS_PER_MS;
    return fabs(unit_ns / USUAL_TICK_NS - 1) < 0.1 ? USUAL_TICK_NS : unit_ns;
}

/* A frame whose time is missing, or goes back as in logs that were joined, follows the last. */
static void place_chain(struct swap_chain *chain, double base, double unit_ns, bool times_are_ends)
{
    double shift_ns = 0, last_ns = -INFINITY, next_ns = 0;
    for (struct logged_frame *frame = chain->frames; frame < chain->frames + chain->count;
         frame++) {
        double start_ns = (frame->time - base) * unit_ns + shift_ns;
        start_ns -= times_are_ends ? interval_of(frame) : 0;
        if (!(fabs(start_ns) < (double)MODEL_MAX_VALUE / 4))
            start_ns = next_ns;
        if (start_ns < last_ns - NS_PER_S) {
            shift_ns += next_ns - start_ns;
            start_ns = next_ns;
        }
        frame->time = last_ns = fmax(round(start_ns), last_ns);
        next_ns = fmin(last_ns + interval_of(frame), (double)MODEL_MAX_VALUE / 4);
    }
}

static double first_time(const struct swap_chain *chain)
{
    for (size_t i = 0; i < chain->count; i++) {
        if (!isnan(chain->frames[i].time))
            return chain->frames[i].time;
    }
    return NAN;
}

int64_t swap_chains_place(struct frame_log *log, size_t count)
{
    double base = first_time(&log->chains[0]), earliest_ns = INFINITY;
    double unit_ns =
        log->unit_ns > 0 ? log->unit_ns : find_unit_ns(&log->chains[0], log->times_are_ends);
    if (isnan(unit_ns) && !isnan(base) && log->chains[0].count > 1)
        builder_warn(log->import->builder,
                     "The log's times do not advance with its frames, as after a spreadsheet has "
                     "rounded them. Each frame was placed at the end of the one before.");
    for (size_t i = 0; i < count; i++) {
        place_chain(&log->chains[i], base, unit_ns, log->times_are_ends);
        earliest_ns = fmin(earliest_ns, first_time(&log->chains[i]));
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < log->chains[i].count; j++)
            log->chains[i].frames[j].time -= earliest_ns;
    }
    double offset_ns = base * unit_ns + earliest_ns;
    return fabs(offset_ns) < (double)MODEL_MAX_VALUE ? llround(offset_ns) : 0;
}
