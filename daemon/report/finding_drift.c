#include "daemon/report/finding.h"
#include "daemon/report/labels.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "common/units.h"
#include "daemon/report/values.h"

static const char *const WITNESSES[] = {
    [WITNESS_PROBE] = "the probe",
    [WITNESS_CLOCK] = "the GPU clock",
    [WITNESS_MEMORY_CLOCK] = "the memory clock",
    [WITNESS_LOCK] = "the state",
    [WITNESS_STATE] = "the state",
};

static struct short_text moment(int64_t ns, int64_t frame)
{
    struct short_text out;
    if (ns != TIME_UNKNOWN)
        return duration_text((double)ns);
    snprintf(out.text, sizeof out.text, "frame %" PRId64, frame);
    return out;
}

/* "lighting is 10% slower after 30.0 s, in one step" */
static void tell_movement(struct buffer *text, const struct drift *drift, const char *subject,
                          double change)
{
    const char *way = change > 0 ? "slower" : "faster";
    double percent = 100 * fabs(change);
    struct short_text from = moment(drift->from_ns, drift->from_frame);
    struct short_text to = moment(drift->to_ns, drift->to_frame);
    if (drift->shape == SHAPE_OSCILLATION)
        buffer_print(text, "%s oscillates by %.0f%%, changing %d times between %s and %s", subject,
                     percent, drift->moves, from.text, to.text);
    else if (drift->shape == SHAPE_SLIDE)
        buffer_print(text, "%s is %.0f%% %s after %s, in a slow slide that begins at %s", subject,
                     percent, way, to.text, from.text);
    else
        buffer_print(text, "%s is %.0f%% %s after %s, %s", subject, percent, way, to.text,
                     drift->shape == SHAPE_STEP ? "in one step" : "once its warm-up is over");
}

/* People know a clock by its frequency, which falls by less than times grow. */
static void tell_witness(struct buffer *text, const struct drift *drift)
{
    bool probe = drift->witness == WITNESS_PROBE, slower = drift->witness_change > 0;
    const char *verb = probe ? (slower ? "slowed" : "sped up") : (slower ? "fell" : "rose");
    double change = probe ? drift->witness_change : 1 / (1 + drift->witness_change) - 1;
    buffer_print(text, "; %s %s by ", WITNESSES[drift->witness],
                 drift->shape == SHAPE_OSCILLATION ? "swung with it" : verb);
    if (probe && fabs(drift->change - change) <= 0.2 * fabs(change))
        buffer_print(text, "the same amount");
    else
        buffer_print(text, "%.0f%%", 100 * fabs(change));
}

static void tell_cause(struct buffer *text, const struct drift *drift, const struct states *states)
{
    if (drift->witness == WITNESS_STATE) {
        buffer_print(text,
                     "; the state went from \"%s\" to \"%s\" at about that time, so this is "
                     "probably the device. A probe would show it for certain.",
                     states->stretches[drift->state_before].label,
                     states->stretches[drift->state_after].label);
    } else if (drift->cause == CAUSE_DEVICE) {
        tell_witness(text, drift);
        buffer_print(text, ", so this is the device, not your code.");
    } else if (drift->cause == CAUSE_WORKLOAD) {
        buffer_print(text,
                     "; %s %s, so the work itself probably changed. Look for a change in the "
                     "scene, or for another program on the GPU.",
                     WITNESSES[drift->witness],
                     drift->witness == WITNESS_LOCK ? "was locked" : "held steady");
    } else if (drift->witness == WITNESS_NONE) {
        buffer_print(text, ". The cause is not known: a changing scene and a changing GPU clock "
                           "look alike without a probe or clock readings. Record with the probe "
                           "to tell them apart.");
    } else {
        buffer_print(
            text,
            ". The cause is not known: %s neither follows it nor holds steady enough to tell a "
            "changing scene from a changing speed.",
            WITNESSES[drift->witness]);
    }
}

/* The witness moved, and the work either did not or did so in a way of its own. */
static void tell_device_alone(struct buffer *text, const struct run *run, const struct drift *drift)
{
    tell_movement(text, drift, "The GPU", drift->witness_change);
    buffer_print(text, ", as %s shows. ", WITNESSES[drift->witness]);
    if (drift->series == NO_SERIES)
        buffer_print(text, "None of the costliest work was seen to follow it.");
    else
        buffer_print(text, "That alone does not explain how %s varies, so its work changes too.",
                     label_series(run, drift->series).text);
}

void finding_drift(const struct run *run, const struct summary *summary, json_t **list)
{
    static const char *const SHAPES[] = {
        [SHAPE_WARM_UP] = "warm_up",
        [SHAPE_STEP] = "step",
        [SHAPE_SLIDE] = "slide",
        [SHAPE_OSCILLATION] = "oscillation",
    };
    static const char *const CAUSES[] = {
        [CAUSE_UNKNOWN] = "unknown",
        [CAUSE_DEVICE] = "device",
        [CAUSE_WORKLOAD] = "workload",
        [CAUSE_BOTH] = "both",
    };
    const struct drift *drift = &summary->drift;
    struct buffer text = {0};
    if (drift->shape == SHAPE_STEADY)
        return;
    if (drift->series == NO_SERIES || drift->cause == CAUSE_BOTH) {
        tell_device_alone(&text, run, drift);
    } else {
        tell_movement(&text, drift, label_series(run, drift->series).text, drift->change);
        tell_cause(&text, drift, &summary->states);
    }
    finding_add(list, "drift", &text, run, drift->series,
                json_pack("{s:s, s:s, s:o, s:o, s:o, s:o}", "shape", SHAPES[drift->shape], "cause",
                          CAUSES[drift->cause], "change", value_number(drift->change),
                          "device_change", value_number(drift->witness_change), "start_ns",
                          value_time(drift->from_ns), "end_ns", value_time(drift->to_ns)));
}
