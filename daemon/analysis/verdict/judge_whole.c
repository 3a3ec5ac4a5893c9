#include <math.h>

#include "daemon/analysis/verdict/judge.h"
#include "daemon/analysis/verdict/leeway.h"
#include "daemon/analysis/verdict/sequential.h"

/* However many series there are, unchanged code fails at most this share of builds by chance. */
#define LEAST_FAMILY_RISK 0.002

#define DISTURBED_SHARE 0.6 /* of the GPU time lies in passes with spikes that keep no rhythm */
#define DISTURBED_HITCHES 3

/* Code makes spikes in the pass that was changed. Another program on the GPU makes them in
 * whatever happens to be running, even in a probe. */
static bool is_disturbed(const struct comparison *comparison, enum side side)
{
    double all_ns = 0, spiky_ns = 0, spiky = 0;
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++) {
        const struct row_side *figures = &row->sides[side];
        if (row->kind == KIND_PROBE &&
            figures->hitches >= DISTURBED_HITCHES * (double)figures->runs && figures->runs)
            return true;
        if (!kind_is_gpu(row->kind) || row->has_gpu_children || figures->frames == 0)
            continue;
        all_ns += figures->mean_ns;
        spiky_ns += figures->irregular > 0 ? figures->mean_ns : 0;
        spiky += figures->irregular > 0;
    }
    return spiky >= 2 && spiky_ns >= DISTURBED_SHARE * all_ns;
}

void judge_disturbance(struct comparison *comparison)
{
    for (enum side side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < comparison->run_counts[side]; i++)
            comparison->shared[side] |= fairness_is_shared(&comparison->runs[side][i].head);
    }
    /* Whatever disturbs an interleaved run disturbs both of its arms. */
    for (enum side side = 0; side < SIDES && comparison->evidence != EVIDENCE_INTERLEAVED; side++)
        comparison->disturbed[side] = is_disturbed(comparison, side);
}

/* The rows with the lowest rank decide. A trace's thousands of CPU series have a say only where
 * there is nothing else, and a probe never has. */
enum rank {
    RANK_GPU,
    RANK_FRAME,
    RANK_CPU,
    RANK_NONE,
};

static enum rank rank_of(const struct row *row)
{
    if (row->kind == KIND_PROBE || row->sides[BASELINE].frames == 0 ||
        row->sides[CANDIDATE].frames == 0)
        return RANK_NONE;
    return kind_is_gpu(row->kind) ? RANK_GPU : row->kind == KIND_FRAME ? RANK_FRAME : RANK_CPU;
}

/* Returns how many tests they make. The total is none of its own: where nothing changed, it only
 * repeats its parts. A frame time that changed always counts, and so does one whose change
 * may be another program's doing. */
static double choose_deciding_rows(struct comparison *comparison)
{
    enum rank best = RANK_CPU;
    for (size_t i = 0; i <= comparison->row_count; i++)
        best = rank_of(row_at(comparison, i)) < best ? rank_of(row_at(comparison, i)) : best;
    double tests = 0;
    for (size_t i = 0; i <= comparison->row_count; i++) {
        struct row *row = row_at(comparison, i);
        enum rank rank = rank_of(row);
        if (row->ignored)
            continue;
        bool moved = row_changed(row) || row->doubt == DOUBT_DISTURBED;
        row->decides = !row->excused && (rank == best || (rank == RANK_FRAME && moved));
        tests += row != &comparison->total && (rank == best || rank == RANK_FRAME);
    }
    return fmax(tests, 1);
}

static bool holds_at(const struct comparison *comparison, const struct row *row, double risk)
{
    if (!row_changed(row) || !row->estimated)
        return row_changed(row) && !row_has_leeway(row);
    struct range interval = sequential_interval(comparison, row, risk);
    return row_has_leeway(row) ? leeway_is_exceeded(row, interval)
                               : interval.low > 0 || interval.high < 0;
}

/* A wager rules out chance by itself, and unlike an interval it never takes that back. */
static bool won_wager(const struct comparison *comparison, const struct row *row, double risk)
{
    enum side dearer = row->verdict == VERDICT_SLOWER ? CANDIDATE : BASELINE;
    return row_changed(row) && !row_has_leeway(row) &&
           sequential_is_dearer(comparison, row, dearer, risk);
}

/* Without a total, nothing measures what a new or missing GPU series did to the frame. */
static bool is_unaccounted(const struct comparison *comparison, const struct row *row)
{
    bool one_sided = row->verdict == VERDICT_ADDED || row->verdict == VERDICT_REMOVED;
    return !row->ignored && (row == comparison->unread ||
                             (one_sided && kind_is_gpu(row->kind) && !comparison->has_total));
}

/* What the row adds to a frame if it has this verdict, unless its parent's figure includes that. */
static double extra_ns(const struct comparison *comparison, const struct row *row,
                       enum verdict verdict)
{
    const struct row *parent = row->parent == NO_ROW ? NULL : &comparison->rows[row->parent];
    if (row->verdict != verdict || !kind_is_gpu(row->kind) || row->ignored || row->excused ||
        row->side_effect ||
        (parent && kind_is_gpu(parent->kind) && !parent->ignored && !parent->excused &&
         (parent->verdict == verdict || parent->verdict == VERDICT_FASTER)))
        return 0;
    const struct row_side *a = &row->sides[BASELINE], *b = &row->sides[CANDIDATE];
    if (row->estimated)
        return row->confirmed ? row->change * a->mean_ns : 0;
    return (b->frames > 0 ? b->mean_ns : 0) - (a->frames > 0 ? a->mean_ns : 0);
}

/* A pass also gets faster when its work moves to another. That is suspected if new series cost
 * half of the saving, or if the total rules out that half of it arrived. */
static bool work_moved(const struct comparison *comparison)
{
    const struct row *total = &comparison->total;
    double saved_ns = 0, new_ns = 0, gone_ns = 0;
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++) {
        saved_ns -= extra_ns(comparison, row, VERDICT_FASTER);
        new_ns += extra_ns(comparison, row, VERDICT_ADDED);
        gone_ns -= extra_ns(comparison, row, VERDICT_REMOVED);
    }
    if (saved_ns <= 0 || total->verdict == VERDICT_FASTER)
        return false;
    /* Only a total can show that what was removed makes up for what is new. */
    if (!total->estimated)
        return new_ns > saved_ns / 2;
    return new_ns - gone_ns > saved_ns / 2 ||
           total->leeway_ns.high - total->low * total->sides[BASELINE].mean_ns < saved_ns / 2;
}

/* The CPU waits for the GPU a frame or two late, and in A B B A that wait falls mostly in the other
 * arm. So a cheaper shader can seem to lengthen its own frames. */
static void doubt_lagging_frames(struct comparison *comparison)
{
    const struct row *total = &comparison->total;
    if (comparison->evidence != EVIDENCE_INTERLEAVED || total->verdict == VERDICT_SAME)
        return;
    for (struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++) {
        if (row->kind == KIND_FRAME && row_changed(row) && row->change * total->raw_change < 0) {
            row->verdict = VERDICT_INCONCLUSIVE;
            row->doubt = DOUBT_LAG;
        }
    }
}

static bool total_gained(const struct row *total)
{
    return total->verdict == VERDICT_FASTER && !total->excused;
}

/* By any amount, since a long frame dilutes a pass's loss to less than the threshold. What ignored
 * passes saved does not make up for it. */
static bool total_lost(const struct comparison *comparison, double risk)
{
    const struct row *total = &comparison->total;
    if (total->verdict == VERDICT_SLOWER || !total->estimated)
        return total->verdict == VERDICT_SLOWER;
    double least = expm1(sequential_interval(comparison, total, risk).low);
    return least * total->sides[BASELINE].mean_ns > total->leeway_ns.low;
}

/* A shader that takes longer also moves what runs after it, through caches, clocks and the
 * scheduler, and often the other way, since the next frames are mostly of the other arm. That is no
 * chance, so no test sees through it. Unless the swapped work takes as long as before, what was not
 * swapped therefore has a say only where the total bears it out. */
static void set_side_effects_aside(struct comparison *comparison, double risk)
{
    struct row *first = comparison->rows, *end = first + comparison->row_count;
    bool may_disturb = false;
    for (const struct row *row = first; row < end; row++)
        may_disturb |= row->tie == TIE_SWAPPED && row->decides && row->verdict != VERDICT_SAME;
    if (!may_disturb)
        return;
    bool lost = total_lost(comparison, risk), gained = total_gained(&comparison->total);
    for (struct row *row = first; row < end; row++) {
        row->side_effect = row->tie == TIE_APART && row->decides && row_changed(row) &&
                           !(row->verdict == VERDICT_SLOWER ? lost : gained);
        row->decides &= !row->side_effect;
    }
}

/* A loss that was set aside may be real, so only the total can show a gain in spite of it. */
static bool may_have_lost_elsewhere(const struct comparison *comparison)
{
    bool lost = false;
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++)
        lost |= row->side_effect && row->confirmed && row->verdict == VERDICT_SLOWER;
    return lost && !total_gained(&comparison->total);
}

void judge_whole(struct comparison *comparison)
{
    if (comparison->fairness.mismatch && !comparison->forced) {
        comparison->verdict = VERDICT_INCOMPARABLE;
        return;
    }
    doubt_lagging_frames(comparison);
    double tests = choose_deciding_rows(comparison);
    double risk = fmax(ESTIMATE_RISK / tests, LEAST_FAMILY_RISK) / tests;
    set_side_effects_aside(comparison, risk);
    size_t deciding = 0, same = 0, slower = 0, faster = 0;
    for (size_t i = 0; i <= comparison->row_count; i++) {
        struct row *row = row_at(comparison, i);
        row->firm = holds_at(comparison, row, risk);
        row->confirmed = row->firm || won_wager(comparison, row, risk);
        deciding += row->decides || is_unaccounted(comparison, row);
        if (!row->decides)
            continue;
        same += row->verdict == VERDICT_SAME;
        slower += row->confirmed && row->verdict == VERDICT_SLOWER;
        faster += row->confirmed && row->verdict == VERDICT_FASTER;
    }
    const struct row *total = &comparison->total;
    bool state_moved = total->doubt == DOUBT_STATE_MOVED;
    comparison->work_moved = !state_moved && (work_moved(comparison) ||
                                              (faster > 0 && may_have_lost_elsewhere(comparison)));
    bool undone = state_moved || comparison->work_moved ||
                  (total->decides && total->verdict == VERDICT_SLOWER);

    if (slower > 0)
        comparison->verdict = VERDICT_SLOWER;
    else if (faster > 0 && !undone)
        comparison->verdict = VERDICT_FASTER;
    else
        comparison->verdict =
            deciding > 0 && same == deciding ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
}
