#include <math.h>

#include "daemon/analysis/verdict/leeway.h"
#include "daemon/report/comparison_words.h"

static struct short_text share_used(const struct row *row, enum side side)
{
    return words_percent(fmin(row->sides[side].frames_used / row->sides[side].frames, 1));
}

static void say_gauge(const struct comparison *comparison, const struct row *row,
                      struct buffer *text)
{
    const struct instruments *instruments = &comparison->instruments;
    const char *gauge = instruments->probes[0]
                            ? instruments->count > 1 ? "probe times" : "probe time"
                        : instruments->fields[0] == STATE_LEVEL ? "performance level"
                                                                : "clock";
    buffer_print(text, "Compared %s %s, on %s of the baseline's frames and %s of the candidate's.",
                 row->bridge == BRIDGE_NONE ? "at equal" : "by", gauge,
                 share_used(row, BASELINE).text, share_used(row, CANDIDATE).text);
    if (row->bridge == BRIDGE_CURVE)
        buffer_print(text, " The runs share too little state, so this rests on how the series "
                           "responded to state within runs on this device.");
    if (row->bridge == BRIDGE_BOUND)
        buffer_print(text, " Their states differ, so the interval allows for any response from "
                           "none to the GPU's full slowdown.");
}

static void say_repeats(const struct row *row, struct buffer *text)
{
    const struct row_side *a = &row->sides[BASELINE], *b = &row->sides[CANDIDATE];
    buffer_print(text, "Compared over %zu and %zu runs taken in turns", a->runs, b->runs);
    if (row->on_plateaus)
        buffer_print(text, ", on the fastest plateau, which %zu and %zu of them reached",
                     a->runs_used, b->runs_used);
    buffer_print(text, ".");
}

static void say_unseen(const struct row *row, struct buffer *text)
{
    buffer_print(
        text, "Nothing shows what state the %s was in, so the interval is widened by %s%s.",
        kind_follows_state(row->kind) ? "GPU" : "CPU", words_percent(expm1(row->unseen)).text,
        row->from_history ? ", the spread between earlier runs of the same or neighbouring commits"
                          : "");
}

static void say_evidence(const struct comparison *comparison, const struct row *row,
                         struct buffer *text)
{
    const struct row_side *a = &row->sides[BASELINE], *b = &row->sides[CANDIDATE];
    if (row->evidence == EVIDENCE_INTERLEAVED)
        buffer_print(
            text, "Both arms ran interleaved in one run, %.0f and %.0f frames, so state cancels.",
            a->frames_used, b->frames_used);
    else if (row->evidence == EVIDENCE_LOCKED)
        buffer_print(text, "Both sides were locked at %s; compared on %.0f reading%s against %.0f.",
                     words_lock(comparison->fairness.locks).text, a->frames_used,
                     a->frames_used == 1 ? "" : "s", b->frames_used);
    else if (row->evidence == EVIDENCE_REPEATS)
        say_repeats(row, text);
    else if (row->evidence == EVIDENCE_NONE)
        say_unseen(row, text);
    else
        say_gauge(comparison, row, text);
    if (row->replayed)
        buffer_print(text, " The runs show the same replay, and were paired frame by frame.");
}

static void say_parts(const struct row *row, struct buffer *text)
{
    const struct row_side *a = &row->sides[BASELINE], *b = &row->sides[CANDIDATE];
    double notable = fmax(row->threshold / 2, 0.001);
    if (fabs(log(b->rate / a->rate)) > notable)
        buffer_print(text, " It runs in %s of the baseline's frames and %s of the candidate's.",
                     words_percent(a->rate).text, words_percent(b->rate).text);
    if (fabs(b->recurring - a->recurring) > notable)
        buffer_print(text, " Recurring spikes add %s to the baseline and %s to the candidate.",
                     words_percent(expm1(a->recurring)).text,
                     words_percent(expm1(b->recurring)).text);
}

static const char *doubt_text(enum doubt doubt)
{
    static const char *const TEXTS[] = {
        [DOUBT_NONE] = "",
        [DOUBT_NO_READINGS] = "A side has no readings of it.",
        [DOUBT_PART_UNREAD] =
            "A run lost the readings of one of its parts, so the sums do not hold the same work.",
        [DOUBT_REGROUPED] =
            "Only one side timed a parent, gaps included. Time the same things on both sides.",
        [DOUBT_ZERO] =
            "It measured as zero on one side, which may only mean less than the timer's tick.",
        [DOUBT_STATE_MOVED] =
            "The change slows the GPU down, which undoes what holds at equal state.",
        [DOUBT_OUTLIERS] = "It is the same without a few stray outliers, but not with them.",
        [DOUBT_ORDER] =
            "Some work comes in step with the fixed order of the arms, and may belong to either.",
        [DOUBT_DISTURBED] = "Its spikes may come from another program on the GPU.",
        [DOUBT_SHARED_GPU] = "Its times may hold those of another program on the GPU.",
        [DOUBT_STATE_UNSEEN] = "",
        [DOUBT_NO_SHARED_STATE] = "",
        [DOUBT_SCENE] = "Its cost wanders within the runs, and they are not the same replay.",
        [DOUBT_FEW_FRAMES] = "There are too few readings to decide.",
        [DOUBT_NOISE] = "The interval is too wide to call it changed or the same.",
        [DOUBT_EARLY] = "It is too early to say; what is recorded so far rules nothing out.",
        [DOUBT_LAG] = "It moves against the GPU's time, as a wait for earlier frames would.",
    };
    return TEXTS[doubt];
}

static void say_estimate(const struct comparison *comparison, const struct row *row,
                         struct buffer *text)
{
    say_evidence(comparison, row, text);
    say_parts(row, text);
    words_plain_means(comparison, row, text);
    if (*doubt_text(row->doubt))
        buffer_print(text, " %s", doubt_text(row->doubt));
    if (row->verdict == VERDICT_SAME && fmax(-row->low, row->high) > row->threshold)
        buffer_print(text, " Any difference is under %s.", duration_text(LEAST_TOLERANCE_NS).text);
    if (row->excused && !row->ignored)
        buffer_print(text, " Passes that are ignored or have a looser threshold account for this, "
                           "so it does not decide the whole.");
    else if (row->side_effect)
        buffer_print(text, " It was not swapped, and the total does not move with it. That is a "
                           "side effect of the edit, or chance, so it does not decide the whole.");
    else if (row_changed(row) && row->decides && !row->confirmed && row_has_leeway(row))
        buffer_print(text,
                     " Passes that are ignored or have a looser threshold may account for this.");
    else if (row_changed(row) && row->decides && !row->confirmed)
        buffer_print(
            text,
            " With several series tested, that could be chance, so it does not decide the whole.");
}

static void say_probe(const struct row *row, struct buffer *text)
{
    buffer_print(text,
                 "A probe does fixed work, so its time shows the GPU's state and not your code.");
    if (isfinite(row->raw_change))
        buffer_print(text, " It ran %s in the candidate.", words_change(row->raw_change).text);
}

void words_row_reason(const struct comparison *comparison, const struct row *row,
                      struct buffer *text)
{
    if (row->verdict == VERDICT_INCOMPARABLE)
        buffer_print(text, "The runs cannot be compared, so only the plain means are shown.");
    else if (row->verdict == VERDICT_ADDED || row->verdict == VERDICT_REMOVED)
        buffer_print(text, "Only the %s has it.",
                     words_side(row->verdict == VERDICT_ADDED ? CANDIDATE : BASELINE));
    else if (row->estimated)
        say_estimate(comparison, row, text);
    else if (row->doubt == DOUBT_NO_READINGS && row_is_not_measurable(row))
        buffer_print(text, "The graphics API cannot time it.");
    else if (row->doubt != DOUBT_NONE)
        buffer_print(text, "%s", doubt_text(row->doubt));
    else if (row->kind == KIND_PROBE)
        say_probe(row, text);
    else
        buffer_print(text, "It measured %s in the baseline and %s in the candidate.",
                     duration_text(row->sides[BASELINE].mean_ns).text,
                     duration_text(row->sides[CANDIDATE].mean_ns).text);
    if (row->ignored)
        buffer_print(text, " It is ignored, as " CONFIG_FILE_NAME " asks.");
}
