#include "daemon/report/finding.h"

#include <inttypes.h>

#include "common/units.h"

enum {
    MOST_TOLD = 3,
};

#define LEAST_COMPILE_NS 2e6 /* a shorter one fits in any frame */

/* Compilations nest, and only the outermost has the label. */
static double compile_ns(const struct run *run, const struct summary *summary, size_t series)
{
    if (run->series[series].kind != KIND_COMPILE ||
        !(summary->series[series].max_ns >= LEAST_COMPILE_NS))
        return 0;
    for (size_t at = series; (at = run->series[at].parent) != SERIES_NO_PARENT;)
        if (run->series[at].kind == KIND_COMPILE && summary->series[at].count > 0)
            return 0;
    return summary->series[series].total_ns;
}

static int64_t frame_of_longest(const struct series *series, double max_ns)
{
    for (size_t i = 0; series->samples.frames && i < series->samples.count; i++)
        if ((double)series->samples.durations_ns[i] == max_ns)
            return series->samples.frames[i];
    return FRAME_NONE;
}

static const struct miss *longest_victim(const struct budget *budget, size_t series)
{
    const struct miss *worst = NULL;
    for (const struct miss *miss = budget->listed; miss < budget->listed + budget->listed_count;
         miss++)
        if (miss->wait == WAIT_COMPILE && miss->culprit == series &&
            (!worst || miss->frame.duration_ns > worst->frame.duration_ns))
            worst = miss;
    return worst;
}

static void add_compile(const struct run *run, const struct summary *summary, size_t series,
                        json_t **list)
{
    const struct series_summary *figures = &summary->series[series];
    const struct miss *victim = longest_victim(&summary->budget, series);
    int64_t frame = frame_of_longest(&run->series[series], figures->max_ns);
    struct buffer text = {0};
    buffer_print(&text, "Shader compilation (%s) took %s", finding_name(run, series).text,
                 duration_text(figures->total_ns).text);
    if (figures->count > 1)
        buffer_print(&text, " in %" PRId64 " calls, the longest %s", figures->count,
                     duration_text(figures->max_ns).text);
    if (frame != FRAME_NONE)
        buffer_print(&text, ", starting in frame %" PRId64, frame);
    if (victim)
        buffer_print(&text,
                     ", and held up a frame of %s. Create the pipeline while loading, or "
                     "asynchronously",
                     duration_text((double)victim->frame.duration_ns).text);
    buffer_print(&text, ".");
    finding_add(list, "shader_compile", &text, run, series,
                json_pack("{s:o}", "frame", finding_frame(frame)));
}

void finding_compiles(const struct run *run, const struct summary *summary, json_t **list)
{
    size_t top[MOST_TOLD], count = finding_top(run, summary, compile_ns, top, MOST_TOLD);
    for (size_t i = 0; i < count; i++)
        add_compile(run, summary, top[i], list);
}
