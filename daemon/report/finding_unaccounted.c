#include "daemon/report/finding.h"
#include "daemon/report/labels.h"

#include <inttypes.h>
#include <math.h>

#include "common/units.h"
#include "daemon/analysis/profile/odd_device.h"
#include "daemon/report/values.h"

enum {
    MOST_TOLD = 5,
};

#define LEAST_SHARE 0.15 /* barriers and timestamps between passes cost less */

static double with_children(const struct coverage *coverage)
{
    return (double)(coverage->instances - coverage->childless);
}

static double unaccounted_ns(const struct run *run, const struct summary *summary, size_t series)
{
    const struct coverage *coverage = &summary->coverage[series];
    double rest_ns = coverage->total_ns - coverage->childless_ns - coverage->children_ns;
    bool notable = kind_is_gpu(run->series[series].kind) &&
                   coverage_unaccounted_share(coverage) >= LEAST_SHARE &&
                   rest_ns >= (double)NS_PER_US * with_children(coverage);
    return notable ? rest_ns : 0;
}

static double unmeasurable_ns(const struct run *run, const struct summary *summary, size_t series)
{
    const struct coverage *coverage = &summary->coverage[series];
    bool told =
        kind_is_gpu(run->series[series].kind) && coverage->remainder == REMAINDER_NOT_MEASURABLE;
    return told ? coverage->total_ns - coverage->children_ns : 0;
}

static void tell_where(struct buffer *text, const struct coverage *coverage)
{
    double count = with_children(coverage);
    if (isnan(coverage->before_ns))
        buffer_print(text, ". With start times on one clock, samegear could show where it falls.");
    else
        buffer_print(text, ": %s before them, %s between and %s after.",
                     duration_text(coverage->before_ns / count).text,
                     duration_text(coverage->between_ns / count).text,
                     duration_text(coverage->after_ns / count).text);
}

static void add_unaccounted(const struct run *run, const struct coverage *coverage, size_t series,
                            json_t **list)
{
    struct buffer text = {0};
    double count = with_children(coverage), share = coverage_unaccounted_share(coverage);
    buffer_print(&text, "%s takes %s%s, of which its parts explain %s; %.0f%% is unaccounted for",
                 label_series(run, series).text,
                 duration_text((coverage->total_ns - coverage->childless_ns) / count).text,
                 count > 1 ? " on average" : "", duration_text(coverage->children_ns / count).text,
                 100 * share);
    tell_where(&text, coverage);
    if (coverage->childless > 0)
        buffer_print(&text, " This leaves out the %" PRId64 " of %" PRId64 " that had no parts.",
                     coverage->childless, coverage->instances);
    finding_add(list, "unaccounted", &text, run, series,
                json_pack("{s:o}", "share", value_number(share)));
}

void finding_unaccounted(const struct run *run, const struct summary *summary, json_t **list)
{
    size_t top[MOST_TOLD], count = finding_top(run, summary, unaccounted_ns, top, MOST_TOLD);
    for (size_t i = 0; i < count; i++)
        add_unaccounted(run, &summary->coverage[top[i]], top[i], list);

    if (finding_top(run, summary, unmeasurable_ns, top, 1) == 0)
        return;
    struct buffer text = {0};
    buffer_print(&text,
                 "Work inside %s is not measurable: this API cannot time it. To time a part, "
                 "give it a pass of its own.",
                 label_series(run, top[0]).text);
    finding_add(list, "not_measurable", &text, run, top[0], json_object());
}

json_t *finding_odd_device(const char *name, const char *const *devices, const double *shares,
                           size_t count)
{
    struct odd_device odd;
    struct buffer text = {0};
    if (!odd_device_find(shares, count, &odd))
        return json_null();
    double low = round(100 * odd.others_low), high = round(100 * odd.others_high);
    buffer_print(&text, "%s is the odd one out: %.0f%% of %s is unaccounted for there, against ",
                 devices[odd.index], 100 * shares[odd.index], name);
    if (low < high)
        buffer_print(&text, "%.0f to ", low);
    buffer_print(&text, "%.0f%% on the other devices.", high);
    json_t *out = json_pack("{s:s, s:o, s:I}", "type", "odd_device", "text",
                            text.failed ? NULL : value_text(buffer_text(&text)), "device",
                            (json_int_t)odd.index);
    buffer_free(&text);
    return out;
}
