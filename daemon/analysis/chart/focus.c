#include "daemon/analysis/chart/focus.h"

#include "daemon/analysis/profile/timeline.h"

static void reach(struct focus *focus, int64_t from_ns, int64_t to_ns)
{
    focus->from_ns = focus->from_ns == TIME_UNKNOWN ? from_ns : least_of(focus->from_ns, from_ns);
    focus->to_ns = most_of(focus->to_ns, most_of(to_ns, from_ns + 1));
}

static void add_series(const struct layout *layout, size_t index, size_t slot, struct focus *focus)
{
    const struct placing *placing = &layout->placings[index];
    double untimed_ns = 0;
    bool untimed = false;
    struct slot_range range = {0, placing->series->samples.count};
    if (reel_is_in_step(&layout->view->reel, placing->series))
        range = (struct slot_range){slot, slot + 1};
    for (size_t i = range.first; i < range.end; i++) {
        struct sample sample;
        if (layout_frame(layout, placing->series, i) != focus->frame)
            continue;
        if (placing_sample(placing, i, &sample)) {
            reach(focus, sample.start_ns, sample_end(sample));
        } else if (!sample_is_lost(sample)) {
            untimed_ns += (double)sample.duration_ns;
            untimed = true;
        }
    }
    if (untimed && focus->untimed_count < FOCUS_MAX_UNTIMED) {
        focus->untimed[focus->untimed_count].series = index;
        focus->untimed[focus->untimed_count++].duration_ns = untimed_ns;
    } else {
        focus->untimed_omitted += untimed;
    }
}

bool focus_find(const struct layout *layout, int64_t frame, struct focus *out)
{
    const struct reel *reel = &layout->view->reel;
    size_t slot = count_below(reel->frames, reel->count, frame);
    if (slot == reel->count || reel->frames[slot] != frame)
        return false;
    bool last = slot + 1 == reel->count;
    *out = (struct focus){
        .frame = frame,
        .previous = slot > 0 ? reel->frames[slot - 1] : FRAME_NONE,
        .next = last ? FRAME_NONE : reel->frames[slot + 1],
        .start_ns = reel->starts_ns ? reel->starts_ns[slot] : TIME_UNKNOWN,
        .from_ns = TIME_UNKNOWN,
        .to_ns = TIME_UNKNOWN,
    };
    if (reel->starts_ns)
        reach(out, out->start_ns,
              out->next == frame + 1 ? reel->starts_ns[slot + 1] : TIME_UNKNOWN);
    for (size_t i = 0; i < reel->run->series_count; i++)
        add_series(layout, i, slot, out);
    return true;
}
