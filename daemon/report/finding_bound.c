#include "daemon/report/finding.h"

#include <math.h>

#include "common/units.h"
#include "daemon/report/values.h"

static const char *const BOUNDS[] = {
    [BOUND_CPU] = "cpu",
    [BOUND_GPU] = "gpu",
    [BOUND_VSYNC] = "vsync",
};

static void tell_loads(struct buffer *text, const struct bound *bound)
{
    buffer_print(text, ": a typical frame takes %s", duration_text(bound->frame_ns).text);
    if (!isnan(bound->gpu_ns))
        buffer_print(text, ", with the GPU busy for %s", duration_text(bound->gpu_ns).text);
    if (!isnan(bound->cpu_ns))
        buffer_print(text,
                     isnan(bound->gpu_ns) ? ", with the busiest thread working for %s"
                                          : " and the busiest thread for %s",
                     duration_text(bound->cpu_ns).text);
    buffer_print(text, ".");
}

static const char *consequence(const struct bound *bound)
{
    if (bound->by == BOUND_VSYNC && isnan(bound->gpu_ns))
        return " A faster shader will not shorten these frames, and they have no GPU times: record "
               "GPU timestamps to judge one.";
    if (bound->by == BOUND_VSYNC)
        return " A faster shader will not shorten these frames; compare GPU time instead.";
    if (bound->by == BOUND_GPU)
        return bound->inferred ? " Its frames have no GPU times to confirm it." : "";
    return bound->inferred ? " Its frames have no CPU times: a frame limiter, or GPU work that was "
                             "not timed, would look the same."
                           : " A faster shader will not shorten these frames.";
}

void finding_bound(const struct run *run, const struct summary *summary, json_t **list)
{
    const struct bound *bound = &summary->bound;
    struct buffer text = {0};
    if (bound->by == BOUND_UNKNOWN)
        return;
    buffer_print(&text, "The run is %sbound by ", bound->inferred ? "probably " : "");
    if (bound->by == BOUND_VSYNC)
        buffer_print(&text, "vsync at %.0f Hz", NS_PER_S / bound->display_ns);
    else
        buffer_print(&text, "the %s", bound->by == BOUND_GPU ? "GPU" : "CPU");
    tell_loads(&text, bound);
    buffer_print(&text, "%s", consequence(bound));
    finding_add(list, "bound", &text, run, NO_SERIES, json_pack("{s:s}", "by", BOUNDS[bound->by]));
}

json_t *finding_bound_data(const struct bound *bound)
{
    if (bound->by == BOUND_UNKNOWN)
        return json_null();
    return json_pack("{s:s, s:b, s:o, s:o, s:o}", "by", BOUNDS[bound->by], "inferred",
                     bound->inferred, "frame_ns", value_number(bound->frame_ns), "gpu_ns",
                     value_number(bound->gpu_ns), "cpu_ns", value_number(bound->cpu_ns));
}
