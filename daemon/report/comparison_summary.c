#include <math.h>

#include "daemon/report/comparison_words.h"

static const char *or_unnamed(const char *text)
{
    return text ? text : "not given";
}

static void say_devices(const struct run_head *heads[SIDES], struct buffer *text)
{
    buffer_print(text, "The runs are from different devices: ");
    for (int side = 0; side < SIDES; side++) {
        const char *machine = heads[side]->fields[FIELD_MACHINE];
        buffer_print(text, "%.100s%s%.100s%s", or_unnamed(heads[side]->fields[FIELD_GPU]),
                     machine ? " in " : "", machine ? machine : "",
                     side == BASELINE ? " and " : ".");
    }
}

static void say_timing(const struct fairness *fairness, struct buffer *text)
{
    const struct lock *lock =
        &fairness->locks[fairness_is_capture(&fairness->runs[0]->head) ? 0 : 1];
    buffer_print(
        text,
        "One run is a capture and the other is live. A capture replays a frame on its own, with "
        "the GPU locked %s%s, while a live program runs at whatever clock the system picks, beside "
        "other work. The same shader can take twice as long in one as in the other.",
        lock->held ? "at " : "in one state", lock->held ? words_lock(lock).text : "");
}

void words_mismatch(const struct comparison *comparison, struct buffer *text)
{
    const struct fairness *fairness = &comparison->fairness;
    const struct run_head *heads[SIDES] = {&fairness->runs[0]->head, &fairness->runs[1]->head};
    if (fairness->mismatch == MISMATCH_DEVICE)
        say_devices(heads, text);
    else if (fairness->mismatch == MISMATCH_BENCHMARK)
        buffer_print(text, "The runs are of different benchmarks: %.100s and %.100s.",
                     heads[0]->fields[FIELD_BENCHMARK], heads[1]->fields[FIELD_BENCHMARK]);
    else if (fairness->mismatch == MISMATCH_CONDITION)
        buffer_print(
            text, "The condition %.100s differs: it is %.100s in one run and %.100s in the other.",
            fairness->condition, or_unnamed(fairness_condition(heads[0], fairness->condition)),
            or_unnamed(fairness_condition(heads[1], fairness->condition)));
    else if (fairness->mismatch == MISMATCH_TIMING)
        say_timing(fairness, text);
    else
        buffer_print(text,
                     "The runs are locked in different states, %s and %s, and share no probe that "
                     "shows how much those differ.",
                     words_lock(&fairness->locks[0]).text, words_lock(&fairness->locks[1]).text);
}

/* How much a row matters: the time that it may have gained or lost in a frame. */
static double stake_ns(const struct row *row)
{
    return row->estimated ? fabs(row->change) * row->sides[BASELINE].mean_ns
                          : fabs(row->sides[CANDIDATE].mean_ns - row->sides[BASELINE].mean_ns);
}

static bool carries_verdict(const struct comparison *comparison, const struct row *row)
{
    if (comparison->verdict == VERDICT_INCONCLUSIVE && comparison->work_moved)
        return row->confirmed && row->verdict == VERDICT_FASTER;
    if (comparison->verdict == VERDICT_INCONCLUSIVE)
        return row->decides && row->verdict != VERDICT_SAME;
    return row->decides && row->confirmed && row->verdict == comparison->verdict;
}

/* The row to speak of, or NULL. An innermost one says more than the parents that it moved. */
static const struct row *leading_row(const struct comparison *comparison, size_t *others)
{
    const struct row *lead = NULL;
    size_t count = 0;
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++) {
        if (!carries_verdict(comparison, row))
            continue;
        count++;
        if (!lead ||
            (lead->has_gpu_children == row->has_gpu_children ? stake_ns(row) > stake_ns(lead)
                                                             : lead->has_gpu_children))
            lead = row;
    }
    *others = count - (count > 0);
    return lead || !carries_verdict(comparison, &comparison->total) ? lead : &comparison->total;
}

static void say_change(const struct row *row, struct buffer *text)
{
    if (row->estimated)
        buffer_print(text, "%.100s is %s (%s)", words_row_name(row), words_change(row->change).text,
                     words_interval(row).text);
    else
        buffer_print(text, "%.100s is %s", words_row_name(row), words_verdict(row->verdict));
}

static void say_changed(const struct comparison *comparison, const struct row *lead, size_t others,
                        struct buffer *text)
{
    const struct row *total = &comparison->total;
    say_change(lead, text);
    if (others > 0)
        buffer_print(text, ", and %zu more series %s %s", others, others > 1 ? "are" : "is",
                     words_verdict(lead->verdict));
    buffer_print(text, ".");
    if (lead->verdict == VERDICT_SLOWER && total->verdict == VERDICT_FASTER)
        buffer_print(text, " Total GPU time is %s all the same.", words_change(total->change).text);
    else
        words_plain_means(comparison, lead, text);
}

static const char *doubt_in_brief(enum doubt doubt)
{
    static const char *const TEXTS[] = {
        [DOUBT_NONE] = "with several series tested, that could be chance",
        [DOUBT_NO_READINGS] = "a side has no readings",
        [DOUBT_PART_UNREAD] = "a part of it has no readings",
        [DOUBT_ZERO] = "it measured as zero",
        [DOUBT_STATE_MOVED] = "the change slows the GPU down",
        [DOUBT_OUTLIERS] = "a few stray outliers move its mean",
        [DOUBT_ORDER] = "other work comes in step with the order of the arms",
        [DOUBT_DISTURBED] = "another program seems to have used the GPU",
        [DOUBT_STATE_UNSEEN] = "nothing shows what state the device was in",
        [DOUBT_NO_SHARED_STATE] = "the runs were in different states",
        [DOUBT_SCENE] = "its cost wanders within the runs",
        [DOUBT_FEW_FRAMES] = "there are too few readings",
        [DOUBT_NOISE] = "the runs are too noisy to tell",
    };
    return TEXTS[doubt];
}

static void say_undecided(const struct row *lead, struct buffer *text)
{
    buffer_print(text, "%.100s is undecided", words_row_name(lead));
    if (lead->doubt == DOUBT_STATE_MOVED)
        buffer_print(text, ": %s at equal state, but %s as run, because %s.",
                     words_change(lead->change).text, words_change(lead->raw_change).text,
                     doubt_in_brief(lead->doubt));
    else if (lead->doubt == DOUBT_NONE && lead->estimated)
        buffer_print(text, ": it looks %s, but %s.", words_change(lead->change).text,
                     doubt_in_brief(lead->doubt));
    else if (lead->estimated)
        buffer_print(text, " (%s): %s.", words_interval(lead).text, doubt_in_brief(lead->doubt));
    else
        buffer_print(text, ": %s.", doubt_in_brief(lead->doubt));
}

static void say_moved(const struct comparison *comparison, const struct row *lead,
                      struct buffer *text)
{
    say_change(lead, text);
    if (comparison->total.estimated)
        buffer_print(text, ", but total GPU time does not show it (%s)",
                     words_interval(&comparison->total).text);
    buffer_print(text, ". The work may only have moved.");
}

static void say_same(const struct comparison *comparison, struct buffer *text)
{
    buffer_print(text, "Nothing changed by more than %g%%.", 100 * comparison->threshold);
    if (comparison->has_total)
        words_plain_means(comparison, &comparison->total, text);
}

void words_summary(const struct comparison *comparison, struct buffer *text)
{
    size_t others;
    const struct row *lead = leading_row(comparison, &others);
    if (comparison->verdict == VERDICT_INCOMPARABLE)
        words_mismatch(comparison, text);
    else if (comparison->verdict == VERDICT_SAME)
        say_same(comparison, text);
    else if (comparison->verdict == VERDICT_INCONCLUSIVE && comparison->unread)
        buffer_print(text, "%.100s is undecided, and so is the total: a run lost its readings.",
                     words_row_name(comparison->unread));
    else if (!lead)
        buffer_print(text, "The runs have too few measured series in common to be judged.");
    else if (comparison->verdict != VERDICT_INCONCLUSIVE)
        say_changed(comparison, lead, others, text);
    else if (comparison->work_moved)
        say_moved(comparison, lead, text);
    else
        say_undecided(comparison->total.doubt == DOUBT_STATE_MOVED &&
                              lead->doubt != DOUBT_STATE_MOVED
                          ? &comparison->total
                          : lead,
                      text);
}
