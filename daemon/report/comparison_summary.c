#include <math.h>

#include "daemon/analysis/verdict/leeway.h"
#include "daemon/report/comparison_words.h"
#include "daemon/report/labels.h"

/* How much a row matters: the time that it may have gained or lost in a frame. */
static double stake_ns(const struct row *row)
{
    return row->estimated ? fabs(row->change) * row->sides[BASELINE].mean_ns
                          : fabs(row->sides[CANDIDATE].mean_ns - row->sides[BASELINE].mean_ns);
}

static bool carries_verdict(const struct comparison *comparison, const struct row *row)
{
    if (comparison->verdict == VERDICT_INCONCLUSIVE && comparison->work_moved)
        return row->confirmed && row->verdict == VERDICT_FASTER && !row->ignored;
    if (comparison->verdict == VERDICT_INCONCLUSIVE)
        return row->decides && row->verdict != VERDICT_SAME;
    return row->decides && row->confirmed && row->verdict == comparison->verdict;
}

/* A swapped row answers what was asked. An innermost one says more than the parents that it moved.
 */
static bool says_more(const struct row *row, const struct row *other)
{
    if (row->tie != other->tie)
        return row->tie > other->tie;
    return row->has_gpu_children == other->has_gpu_children ? stake_ns(row) > stake_ns(other)
                                                            : other->has_gpu_children;
}

typedef bool row_filter(const struct comparison *comparison, const struct row *row);

/* The row that says most of those that pass, or NULL. */
static const struct row *best_row(const struct comparison *comparison, row_filter *passes)
{
    const struct row *best = NULL;
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++) {
        if (passes(comparison, row) && (!best || says_more(row, best)))
            best = row;
    }
    return best;
}

/* The row that the verdict rests on, or NULL. */
static const struct row *leading_row(const struct comparison *comparison)
{
    const struct row *lead = best_row(comparison, carries_verdict), *total = &comparison->total;
    bool total_says_more =
        !lead || (lead->tie == TIE_APART && comparison->verdict != VERDICT_INCONCLUSIVE);
    return total_says_more && carries_verdict(comparison, total) ? total : lead;
}

/* How many more rows that pass are like this one. Those around a swapped row only repeat it. */
static size_t count_others(const struct comparison *comparison, const struct row *one,
                           row_filter *passes)
{
    size_t count = 0;
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++)
        count +=
            row != one && row->tie == one->tie && row->tie != TIE_NESTED && passes(comparison, row);
    return count;
}

static void say_subject(const struct comparison *comparison, const struct row *row,
                        struct buffer *text)
{
    bool opens = text->size == 0 || text->bytes[text->size - 1] != ' ';
    if (!row->run && !opens)
        buffer_print(text, "total GPU time");
    else
        buffer_print(text, "%s%s", label_row(comparison, row).text,
                     row->tie == TIE_APART && kind_is_gpu(row->kind) ? ", which was not swapped,"
                                                                     : "");
}

static void say_change(const struct comparison *comparison, const struct row *row,
                       struct buffer *text)
{
    say_subject(comparison, row, text);
    if (row->estimated)
        buffer_print(text, " is %s (%s)", words_change(row->change).text, words_interval(row).text);
    else
        buffer_print(text, " went from %s to %s", duration_text(row->sides[BASELINE].mean_ns).text,
                     duration_text(row->sides[CANDIDATE].mean_ns).text);
}

static void say_changed(const struct comparison *comparison, const struct row *lead,
                        struct buffer *text)
{
    const struct row *total = &comparison->total;
    size_t others = count_others(comparison, lead, carries_verdict);
    say_change(comparison, lead, text);
    if (others > 0)
        buffer_print(text, ", and %zu more series %s %s", others, others > 1 ? "are" : "is",
                     words_verdict(lead->verdict));
    buffer_print(text, ".");
    if (lead->verdict == VERDICT_SLOWER && total->verdict == VERDICT_FASTER)
        buffer_print(text, " Total GPU time is %s all the same.", words_change(total->change).text);
    else
        words_plain_means(comparison, lead, text);
    if (lead->verdict == VERDICT_FASTER && total->verdict == VERDICT_INCONCLUSIVE &&
        total->estimated)
        buffer_print(text, " Total GPU time is undecided (%s).", words_interval(total).text);
}

static const char *doubt_in_brief(enum doubt doubt)
{
    static const char *const TEXTS[] = {
        [DOUBT_NONE] = "with several series tested, that could be chance",
        [DOUBT_NO_READINGS] = "a side has no readings",
        [DOUBT_PART_UNREAD] = "a part of it has no readings",
        [DOUBT_REGROUPED] = "only one side timed a parent around the same work",
        [DOUBT_ZERO] = "it measured as zero",
        [DOUBT_STATE_MOVED] = "the change slows the GPU down",
        [DOUBT_OUTLIERS] = "a few stray outliers move its mean",
        [DOUBT_ORDER] = "other work comes in step with the order of the arms",
        [DOUBT_DISTURBED] = "another program seems to have used the GPU",
        [DOUBT_SHARED_GPU] = "another program used the GPU",
        [DOUBT_STATE_UNSEEN] = "nothing shows what state the device was in",
        [DOUBT_NO_SHARED_STATE] = "the runs were in different states",
        [DOUBT_SCENE] = "its cost wanders within the runs",
        [DOUBT_FEW_FRAMES] = "there are too few readings",
        [DOUBT_NOISE] = "the runs are too noisy to tell",
        [DOUBT_EARLY] = "it is too early to say",
        [DOUBT_LAG] = "it may follow the GPU work of earlier frames",
    };
    return TEXTS[doubt];
}

static void say_undecided(const struct comparison *comparison, const struct row *lead,
                          struct buffer *text)
{
    say_subject(comparison, lead, text);
    /* The row itself has a verdict, so it is only the whole that is undecided. */
    if (lead->doubt == DOUBT_NONE && lead->estimated) {
        buffer_print(text, " looks %s, but %s, so the whole is undecided.",
                     words_change(lead->change).text,
                     row_has_leeway(lead) ? "passes with other rules may account for that"
                                          : doubt_in_brief(lead->doubt));
        return;
    }
    buffer_print(text, " is undecided");
    if (lead->doubt == DOUBT_STATE_MOVED)
        buffer_print(text, ": %s at equal state, but %s as run, because %s.",
                     words_change(lead->change).text, words_change(lead->raw_change).text,
                     doubt_in_brief(lead->doubt));
    else if (lead->estimated)
        buffer_print(text, " (%s): %s.", words_interval(lead).text, doubt_in_brief(lead->doubt));
    else
        buffer_print(text, ": %s.", doubt_in_brief(lead->doubt));
}

static void say_moved(const struct comparison *comparison, const struct row *lead,
                      struct buffer *text)
{
    say_change(comparison, lead, text);
    if (comparison->total.estimated)
        buffer_print(text, ", but total GPU time does not show it (%s)",
                     words_interval(&comparison->total).text);
    buffer_print(text, ". The work may only have moved.");
}

/* What "nothing changed" would gloss over. */
struct exceptions {
    const struct row *changed, *capped;
    bool open;  /* some row is not the same, and has no say */
    bool brief; /* some row is the same only because it is so short */
    bool by_gpu, by_frame;
    bool own_threshold;        /* some row that has a say has other than the default */
    const struct row *ignored; /* the ignored row that changed most */
};

static struct exceptions find_exceptions(const struct comparison *comparison)
{
    struct exceptions found = {.by_gpu = comparison->has_total};
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++) {
        if (row->ignored && row_changed(row) &&
            (!found.ignored || stake_ns(row) > stake_ns(found.ignored)))
            found.ignored = row;
        if (row->ignored || row->excused)
            continue;
        found.own_threshold |= row->decides && row->threshold != comparison->threshold;
        if (row_changed(row) && row->confirmed &&
            (!found.changed || stake_ns(row) > stake_ns(found.changed)))
            found.changed = row;
        found.capped = row->decides && row->refresh_hz > 0 ? row : found.capped;
        found.open |=
            row->verdict != VERDICT_SAME && !kind_is_gpu(row->kind) && row->kind != KIND_PROBE;
        found.brief |= row->decides && fmax(-row->low, row->high) > row->threshold;
        found.by_frame |= row->decides && row->kind == KIND_FRAME;
        found.by_gpu |= row->decides && kind_is_gpu(row->kind);
    }
    return found;
}

static size_t count_ignored(const struct comparison *comparison)
{
    size_t count = 0;
    for (size_t i = 0; i < comparison->row_count; i++)
        count += comparison->rows[i].ignored;
    return count;
}

static void say_same(const struct comparison *comparison, struct buffer *text)
{
    struct exceptions found = find_exceptions(comparison);
    const char *subject = found.by_gpu && found.open                       ? "No GPU time"
                          : found.by_frame && (found.open || found.capped) ? "No frame time"
                                                                           : "Nothing";
    buffer_print(text, "%s%s changed by more than ", subject,
                 count_ignored(comparison) > 0 ? " that counts" : "");
    if (found.own_threshold || comparison->total.threshold != comparison->threshold)
        buffer_print(text, "its threshold");
    else
        buffer_print(text, "%g%%", 100 * comparison->threshold);
    if (found.brief)
        buffer_print(text, " or %s", duration_text(LEAST_TOLERANCE_NS).text);
    buffer_print(text, found.capped ? ", but vsync would hide a change within the frame." : ".");
    if (found.changed) {
        buffer_print(text, " On the CPU, ");
        say_change(comparison, found.changed, text);
        buffer_print(text, ".");
    }
    if (found.ignored) {
        buffer_print(text, " ");
        say_change(comparison, found.ignored, text);
        buffer_print(text, ", but is ignored.");
    } else if (comparison->has_total)
        words_plain_means(comparison, &comparison->total, text);
}

/* Names the costliest GPU series with this verdict, which is `added` or `removed`. */
static void say_one_sided(const struct comparison *comparison, enum verdict verdict,
                          struct buffer *text)
{
    enum side side = verdict == VERDICT_ADDED ? CANDIDATE : BASELINE;
    const struct row *costliest = NULL;
    size_t count = 0;
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++) {
        if (row->verdict != verdict || !kind_is_gpu(row->kind) || row->sides[side].frames == 0)
            continue;
        if (count++ == 0 || row->sides[side].mean_ns > costliest->sides[side].mean_ns)
            costliest = row;
    }
    if (!costliest)
        return;
    buffer_print(text, " The candidate %s %s (%s)", side == CANDIDATE ? "adds" : "lacks",
                 label_row(comparison, costliest).text,
                 duration_text(costliest->sides[side].mean_ns).text);
    if (count > 1)
        buffer_print(text, " and %zu more series", count - 1);
    buffer_print(text, ".");
}

static bool has_deciding_row(const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->row_count; i++) {
        if (comparison->rows[i].decides)
            return true;
    }
    return false;
}

static bool is_swapped(const struct comparison *comparison, const struct row *row)
{
    (void)comparison;
    return row->tie == TIE_SWAPPED;
}

static bool is_swapped_and_open(const struct comparison *comparison, const struct row *row)
{
    return is_swapped(comparison, row) && row->verdict != VERDICT_SAME;
}

/* Where the verdict rests on another row, the swapped one still comes first. */
static void say_swapped_first(const struct comparison *comparison, const struct row *lead,
                              struct buffer *text)
{
    const struct row *row = best_row(comparison, is_swapped_and_open);
    row = row ? row : best_row(comparison, is_swapped);
    if (!row || lead->tie == TIE_SWAPPED)
        return;
    if (row_changed(row)) {
        say_change(comparison, row, text);
    } else {
        say_subject(comparison, row, text);
        buffer_print(text, row->verdict == VERDICT_SAME ? " is the same" : " is undecided");
        if (row->verdict != VERDICT_SAME && row->estimated)
            buffer_print(text, " (%s)", words_interval(row).text);
    }
    buffer_print(text, row->verdict == lead->verdict ? ", and " : ", but ");
}

static bool moved_unswapped(const struct comparison *comparison, const struct row *row)
{
    (void)comparison;
    return row->tie == TIE_APART && kind_is_gpu(row->kind) && row_changed(row) && row->confirmed &&
           !row->ignored;
}

static void say_side_effect(const struct comparison *comparison, const struct row *lead,
                            struct buffer *text)
{
    const struct row *row = best_row(comparison, moved_unswapped);
    if (!row || lead->tie == TIE_APART)
        return;
    buffer_print(text, " ");
    say_change(comparison, row, text);
    buffer_print(text, ", probably as a side effect.");
}

static void say_lead(const struct comparison *comparison, const struct row *lead,
                     struct buffer *text)
{
    const struct row *total = &comparison->total;
    say_swapped_first(comparison, lead, text);
    if (comparison->verdict != VERDICT_INCONCLUSIVE)
        say_changed(comparison, lead, text);
    else if (comparison->work_moved)
        say_moved(comparison, lead, text);
    else if (total->doubt == DOUBT_STATE_MOVED && lead->doubt != DOUBT_STATE_MOVED)
        say_undecided(comparison, total, text);
    else
        say_undecided(comparison, lead, text);
    say_side_effect(comparison, lead, text);
}

static void say_verdict(const struct comparison *comparison, struct buffer *text)
{
    const struct row *lead = leading_row(comparison);
    if (comparison->verdict == VERDICT_INCOMPARABLE)
        words_mismatch(comparison, text);
    else if (comparison->verdict == VERDICT_SAME)
        say_same(comparison, text);
    else if (comparison->verdict == VERDICT_INCONCLUSIVE && comparison->unread)
        buffer_print(text, "%s is undecided, and so is the total: a run lost its readings.",
                     label_row(comparison, comparison->unread).text);
    else if (!lead && has_deciding_row(comparison))
        buffer_print(
            text, "The series that both runs have are the same, but there is no total to compare.");
    else if (!lead && count_ignored(comparison) > 0)
        buffer_print(text, "Nothing is left to judge: " CONFIG_FILE_NAME
                           " ignores the series that the runs have in common.");
    else if (!lead)
        buffer_print(text, "The runs have too few measured series in common to be judged.");
    else
        say_lead(comparison, lead, text);
}

void words_summary(const struct comparison *comparison, struct buffer *text)
{
    if (comparison->excerpt_empty && comparison->verdict == VERDICT_INCONCLUSIVE &&
        !has_deciding_row(comparison)) {
        buffer_print(text, "A run has no frames in this time range, so there is nothing to judge. "
                           "Widen the range, or leave it out.");
        return;
    }
    say_verdict(comparison, text);
    say_one_sided(comparison, VERDICT_ADDED, text);
    say_one_sided(comparison, VERDICT_REMOVED, text);
}
