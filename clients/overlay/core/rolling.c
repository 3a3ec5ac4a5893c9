#include "clients/overlay/core/rolling.h"

#define UNKNOWN __builtin_nan("")

struct frame_cost {
    double frame, cost_ns;
};

struct window {
    uint32_t count, next;
    struct frame_cost ring[ROLLING_FRAMES];
};

struct rolling {
    struct rolling_summary summary;
    struct window windows[CORE_MAX_SERIES + 1]; /* the first stays empty */
};

size_t rolling_bytes(void)
{
    return sizeof(struct rolling);
}

/* Age 0 is the newest. */
static struct frame_cost *entry_at(struct window *window, uint32_t age)
{
    return &window->ring[(window->next + ROLLING_FRAMES - 1 - age) % ROLLING_FRAMES];
}

/* Readings come back nearly in order, so this seldom looks past the newest. */
static struct frame_cost *find_frame(struct window *window, double frame)
{
    for (uint32_t age = 0; frame >= 0 && age < window->count; age++) {
        struct frame_cost *entry = entry_at(window, age);
        if (entry->frame <= frame)
            return entry->frame == frame ? entry : NULL;
    }
    return NULL;
}

static struct frame_cost *insert_frame(struct window *window, double frame)
{
    window->next = (window->next + 1) % ROLLING_FRAMES;
    if (window->count < ROLLING_FRAMES)
        window->count++;
    uint32_t age = 0;
    for (; frame >= 0 && age + 1 < window->count && entry_at(window, age + 1)->frame > frame; age++)
        *entry_at(window, age) = *entry_at(window, age + 1);
    *entry_at(window, age) = (struct frame_cost){frame, 0};
    return entry_at(window, age);
}

void rolling_add(struct rolling *rolling, uint32_t series, double frame, double duration_ns)
{
    if (!core_is_series(series))
        return;
    struct window *window = &rolling->windows[series];
    struct frame_cost *entry = find_frame(window, frame);
    if (!entry)
        entry = insert_frame(window, core_is_count(frame) ? frame : -1);
    entry->cost_ns += core_is_count(duration_ns) ? duration_ns : UNKNOWN;
}

/* Makes room for `value` among `count` values in rising order. */
static void insert_sorted(double *sorted, size_t count, double value)
{
    for (; count > 0 && sorted[count - 1] > value; count--)
        sorted[count] = sorted[count - 1];
    sorted[count] = value;
}

const struct rolling_summary *rolling_summarize(struct rolling *rolling, uint32_t series)
{
    struct window *window = &rolling->windows[core_is_series(series) ? series : 0];
    struct rolling_summary *summary = &rolling->summary;
    double sorted[ROLLING_FRAMES], total_ns = 0;
    size_t count = 0;
    for (uint32_t age = window->count; age-- > 0;) {
        double cost_ns = entry_at(window, age)->cost_ns;
        if (__builtin_isnan(cost_ns))
            continue;
        insert_sorted(sorted, count, cost_ns);
        summary->costs_ns[count++] = cost_ns;
        total_ns += cost_ns;
    }
    summary->count = (double)count;
    summary->last_frame = window->count ? entry_at(window, 0)->frame : -1;
    summary->mean_ns = count ? total_ns / (double)count : UNKNOWN;
    summary->p95_ns = count ? sorted[count - 1 - count / 20] : UNKNOWN;
    summary->max_ns = count ? sorted[count - 1] : UNKNOWN;
    return summary;
}

const double *rolling_by_frame(struct rolling *rolling, uint32_t series, double first_frame)
{
    struct window *window = &rolling->windows[core_is_series(series) ? series : 0];
    double *costs_ns = rolling->summary.costs_ns;
    for (size_t i = 0; i < ROLLING_FRAMES; i++)
        costs_ns[i] = 0;
    for (uint32_t age = 0; age < window->count; age++) {
        const struct frame_cost *entry = entry_at(window, age);
        double place = entry->frame - first_frame;
        if (entry->frame >= 0 && place >= 0 && place < ROLLING_FRAMES)
            costs_ns[(size_t)place] += entry->cost_ns;
    }
    return costs_ns;
}
