#include <math.h>
#include <string.h>

#include "daemon/report/comparison_words.h"
#include "daemon/report/labels.h"

#define COARSE_STEP 0.02 /* of a series' cost */
#define COARSE_CLOCK_NS 1000

static void warn_of_field(const struct comparison *comparison, enum field field, const char *what,
                          struct buffer *list)
{
    const char *first = NULL;
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < comparison->run_counts[side]; i++) {
            const char *value = comparison->runs[side][i].head.fields[field];
            if (first && value && strcmp(first, value) != 0) {
                WORDS_ITEM(list,
                           "The %s differs between the runs (%.100s and %.100s), which may account "
                           "for a change.",
                           what, first, value);
                return;
            }
            first = first ? first : value;
        }
    }
}

static void warn_of_fairness(const struct comparison *comparison, struct buffer *list)
{
    if (comparison->fairness.mismatch && comparison->forced) {
        words_mismatch(comparison, list);
        WORDS_ITEM(list, " They were compared anyway, as asked.");
    }
    bool unnamed = false;
    for (int side = 0; side < SIDES && !comparison->of_arms; side++) {
        for (size_t i = 0; i < comparison->run_counts[side]; i++)
            unnamed |= comparison->runs[side][i].head.device == 0;
    }
    if (unnamed)
        WORDS_ITEM(list,
                   "Not every run names its device, so they are assumed to be from the same one.");
    warn_of_field(comparison, FIELD_PROJECT, "project", list);
    warn_of_field(comparison, FIELD_HOST, "host", list);
    warn_of_field(comparison, FIELD_OS, "OS", list);
    warn_of_field(comparison, FIELD_DRIVER, "driver", list);
    warn_of_field(comparison, FIELD_API, "graphics API", list);
    warn_of_field(comparison, FIELD_BROWSER, "browser", list);
}

static void warn_of_state(const struct comparison *comparison, struct buffer *list)
{
    const struct fairness *fairness = &comparison->fairness;
    if (comparison->state_follows)
        WORDS_ITEM(list,
                   "The change moves the GPU's state: in runs taken in turns, it ran %s with the "
                   "candidate. The cost as run is what users get.",
                   words_change(expm1(comparison->state_gap)).text);
    if (comparison->lock_slipped)
        WORDS_ITEM(list,
                   "The runs say that they were locked at %s, but the GPU's speed differs between "
                   "them, so they were compared by its measured speed.",
                   words_lock(fairness->locks).text);
    if (fairness->modes_differ && !fairness->mismatch && comparison->evidence <= EVIDENCE_REPEATS)
        WORDS_ITEM(list, "The runs differ in thermal state, low-power mode or locking, and nothing "
                         "measures what that costs.");
    if (comparison->probes_unusable)
        WORDS_ITEM(list, "The probes say little here: they are missing from a run, differ in name, "
                         "or are too few or too short for the timer.");
    if (comparison->shared[BASELINE] && comparison->shared[CANDIDATE])
        WORDS_ITEM(list, "Another program used the GPU on both sides. Its time is part of the "
                         "costs, and can make a change look larger or smaller than it is.");
    for (enum side side = 0; side < SIDES; side++) {
        if (comparison->disturbed[side])
            WORDS_ITEM(
                list,
                "Spikes strike unrelated work in the %s, as when another program uses the GPU.",
                words_side(side));
    }
}

static void warn_of_method(const struct comparison *comparison, struct buffer *list)
{
    bool several = comparison->run_counts[BASELINE] > 2 && comparison->run_counts[CANDIDATE] > 2;
    if (several && comparison->evidence == EVIDENCE_NONE)
        WORDS_ITEM(list, "Nothing shows that the runs were taken in turns, so their number is no "
                         "evidence that the state was alike.");
    if (comparison->arms_in_stretches)
        WORDS_ITEM(
            list,
            "The arms ran in long stretches, not interleaved, so they were compared as two runs.");
    if (comparison->fixed_order)
        WORDS_ITEM(list, "The arms always come in the same order, so work done every fourth frame "
                         "could pass for a change.");
    if (comparison->arms_ignored)
        WORDS_ITEM(list, "A run is interleaved; only the frames of its unmodified arm were used.");
    if (comparison->excerpt_ignored)
        WORDS_ITEM(
            list, "A run has no start times, so all of it was used instead of the part asked for.");
}

static void warn_of_side(const struct comparison *comparison, enum side side, struct buffer *list)
{
    double dropped = 0, lost = 0;
    bool partial = false;
    for (size_t i = 0;
         i < comparison->run_counts[side] && !(comparison->of_arms && side == CANDIDATE); i++) {
        dropped += (double)comparison->runs[side][i].head.lost;
        partial |= comparison->runs[side][i].head.status != RUN_COMPLETE;
    }
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++)
        lost += row_is_not_measurable(row) ? 0 : row->sides[side].lost;
    if (dropped + lost > 0)
        WORDS_ITEM(list,
                   "The %s lost %.0f of its samples. If those were the slow ones, it looks faster "
                   "than it is.",
                   words_side(side), dropped + lost);
    if (partial)
        WORDS_ITEM(list,
                   "The %s is still being recorded or was interrupted; what has arrived was used.",
                   comparison->of_arms ? "run" : words_side(side));
}

static void warn_of_length(const struct comparison *comparison, struct buffer *list)
{
    double a = 0, b = 0;
    for (size_t i = 0; i < comparison->row_count; i++) {
        a = fmax(a, comparison->rows[i].sides[BASELINE].frames);
        b = fmax(b, comparison->rows[i].sides[CANDIDATE].frames);
    }
    bool both = fmax(a, b) < ROW_FEW_FRAMES;
    double most = both ? fmax(a, b) : fmin(a, b);
    if (most < ROW_FEW_FRAMES)
        WORDS_ITEM(list,
                   "%s too short to judge a small change: no series has more than %.0f reading%s.",
                   both    ? "Both sides are"
                   : a < b ? "The baseline is"
                           : "The candidate is",
                   most, most == 1 ? "" : "s");
}

static void warn_of_rows(const struct comparison *comparison, struct buffer *list)
{
    const struct row *capped = NULL, *coarse = NULL, *silent = NULL;
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++) {
        const struct row_side *side = &row->sides[BASELINE];
        if (!capped && row->refresh_hz > 0)
            capped = row;
        if (!silent && row_changed(row) && !row->estimated)
            silent = row;
        if (!coarse && kind_is_gpu(row->kind) && side->frames >= ROW_FEW_FRAMES &&
            side->step_ns > fmax(COARSE_CLOCK_NS, COARSE_STEP * side->mean_ns))
            coarse = row;
    }
    if (capped)
        WORDS_ITEM(list,
                   "%s is capped by vsync at %.0f Hz, so it hides changes that fit within the "
                   "frame. Compare GPU time, or turn vsync off.",
                   label_row(comparison, capped).text, capped->refresh_hz);
    if (silent)
        WORDS_ITEM(list,
                   "%s measured as zero throughout one side. Check that its timer worked there.",
                   label_row(comparison, silent).text);
    if (coarse)
        WORDS_ITEM(list,
                   "Timestamps come in steps of %s, so only means over many frames say anything.",
                   duration_text(coarse->sides[BASELINE].step_ns).text);
}

void words_warnings(const struct comparison *comparison, struct buffer *list)
{
    warn_of_fairness(comparison, list);
    words_config_warnings(comparison, list);
    warn_of_state(comparison, list);
    warn_of_method(comparison, list);
    warn_of_side(comparison, BASELINE, list);
    warn_of_side(comparison, CANDIDATE, list);
    warn_of_length(comparison, list);
    warn_of_rows(comparison, list);
}
