#include <math.h>
#include <stdio.h>

#include "common/names.h"
#include "daemon/analysis/verdict/axis.h"
#include "daemon/report/comparison_words.h"

const char *words_verdict(enum verdict verdict)
{
    static const char *const NAMES[] = {
        [VERDICT_INCONCLUSIVE] = "inconclusive",
        [VERDICT_SAME] = "same",
        [VERDICT_FASTER] = "faster",
        [VERDICT_SLOWER] = "slower",
        [VERDICT_INCOMPARABLE] = "incomparable",
        [VERDICT_ADDED] = "added",
        [VERDICT_REMOVED] = "removed",
    };
    return NAMES[verdict];
}

const char *words_evidence(enum evidence evidence)
{
    static const char *const NAMES[] = {
        [EVIDENCE_NONE] = "none",     [EVIDENCE_REPEATS] = "repeats",
        [EVIDENCE_CLOCK] = "clock",   [EVIDENCE_PROBE] = "probe",
        [EVIDENCE_LOCKED] = "locked", [EVIDENCE_INTERLEAVED] = "interleaved",
    };
    return NAMES[evidence];
}

const char *words_side(enum side side)
{
    return side == BASELINE ? "baseline" : "candidate";
}

static int decimals_for(double fraction)
{
    return fabs(fraction) >= 0.0995 ? 0 : fabs(fraction) >= 0.00095 || fraction == 0 ? 1 : 2;
}

struct short_text words_percent(double fraction)
{
    struct short_text out;
    snprintf(out.text, sizeof out.text, "%.*f%%", decimals_for(fraction),
             fmin(100 * fabs(fraction), 1e9));
    return out;
}

struct short_text words_change(double change)
{
    struct short_text out;
    snprintf(out.text, sizeof out.text, "%.20s %s", words_percent(change).text,
             change < 0 ? "faster" : "slower");
    return out;
}

struct short_text words_interval(const struct row *row)
{
    struct short_text out;
    /* The end nearer to zero must not round to it where the verdict rests on the difference. */
    double nearest = row_changed(row) ? fmin(fabs(row->low), fabs(row->high)) : INFINITY;
    int decimals = decimals_for(fmin(row->high - row->low, 10 * nearest));
    double low = fmin(100 * row->low, 1e9), high = fmin(100 * row->high, 1e9);
    if (row->verdict == VERDICT_FASTER)
        snprintf(out.text, sizeof out.text, "%.*f to %.*f%%", decimals, -high, decimals, -low);
    else if (row->verdict == VERDICT_SLOWER)
        snprintf(out.text, sizeof out.text, "%.*f to %.*f%%", decimals, low, decimals, high);
    else
        snprintf(out.text, sizeof out.text, "%+.*f to %+.*f%%", decimals, low, decimals, high);
    return out;
}

struct short_text words_lock(const struct lock *lock)
{
    struct short_text out;
    const char *level = state_word(STATE_LEVEL, lock->level);
    if (level)
        snprintf(out.text, sizeof out.text, "%s", level);
    else
        snprintf(out.text, sizeof out.text, "%.6g MHz", lock->clock_mhz);
    return out;
}

struct short_text words_state(const struct comparison *comparison, const struct state *state)
{
    const struct instruments *instruments = &comparison->instruments;
    struct short_text out;
    if (instruments->probes[0]) {
        double speed = exp(-state_steps(&comparison->fastest, state).high);
        snprintf(out.text, sizeof out.text, "probe at %.3g%% speed", round(100 * speed));
        return out;
    }
    struct lock named = {.level = NAN, .clock_mhz = round(exp(-state->axes[0]))};
    if (instruments->fields[0] == STATE_LEVEL)
        named.level = round(-state->axes[0] / AXIS_LEVEL_STEP);
    if (instruments->count == 1)
        return words_lock(&named);
    snprintf(out.text, sizeof out.text, "%.12s, memory %.6g MHz", words_lock(&named).text,
             round(exp(-state->axes[1])));
    return out;
}

static void say_why_means_differ(const struct comparison *comparison, const struct row *row,
                                 struct buffer *text)
{
    double error = row->raw_change - row->change;
    double strays = row->sides[CANDIDATE].stray - row->sides[BASELINE].stray;
    bool gauged = row->evidence == EVIDENCE_PROBE || row->evidence == EVIDENCE_CLOCK;
    const char *side = words_side(error > 0 ? CANDIDATE : BASELINE);
    if (strays / error > 0.5)
        buffer_print(text, ", because of stray outliers in the %s", side);
    else if (gauged && comparison->state_follows)
        buffer_print(text, ", because the change itself makes the GPU run %s",
                     words_change(expm1(comparison->state_gap)).text);
    else if (gauged && comparison->state_gap * error > 0)
        buffer_print(text, ", because the GPU ran %s during the %s",
                     words_change(expm1(fabs(comparison->state_gap))).text, side);
    else if (row->on_plateaus)
        buffer_print(text, ", because the %s spent more time in a slow state", side);
}

void words_plain_means(const struct comparison *comparison, const struct row *row,
                       struct buffer *text)
{
    const double worth_saying = 0.005;
    bool misled = row->raw_change < row->low || row->raw_change > row->high;
    if (!misled || fabs(row->raw_change - row->change) < worth_saying)
        return;
    buffer_print(text, " The plain means say %s", words_change(row->raw_change).text);
    say_why_means_differ(comparison, row, text);
    buffer_print(text, ".");
}
