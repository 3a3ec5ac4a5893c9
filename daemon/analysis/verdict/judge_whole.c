#include <math.h>

#include "daemon/analysis/verdict/judge.h"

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

/* The total comes after the other rows. */
static struct row *row_at(struct comparison *comparison, size_t index)
{
    return index < comparison->row_count ? &comparison->rows[index] : &comparison->total;
}

/* Returns how many tests they make. The total is none of its own: where nothing changed, it only
 * repeats its parts. A frame time that changed always counts. */
static double choose_deciding_rows(struct comparison *comparison)
{
    enum rank best = RANK_CPU;
    for (size_t i = 0; i <= comparison->row_count; i++)
        best = rank_of(row_at(comparison, i)) < best ? rank_of(row_at(comparison, i)) : best;
    double tests = 0;
    for (size_t i = 0; i <= comparison->row_count; i++) {
        struct row *row = row_at(comparison, i);
        enum rank rank = rank_of(row);
        row->decides = rank == best || (rank == RANK_FRAME && row_changed(row));
        tests += row != &comparison->total && (rank == best || rank == RANK_FRAME);
    }
    return fmax(tests, 1);
}

static bool holds_at(const struct row *row, double risk)
{
    if (!row_changed(row))
        return false;
    return !row->estimated || estimate_excludes_zero(row->estimate, risk);
}

/* Without a total, nothing measures what a new or missing GPU series did to the frame. */
static bool is_unaccounted(const struct comparison *comparison, const struct row *row)
{
    bool one_sided = row->verdict == VERDICT_ADDED || row->verdict == VERDICT_REMOVED;
    return row == comparison->unread ||
           (one_sided && kind_is_gpu(row->kind) && !comparison->has_total);
}

void judge_whole(struct comparison *comparison)
{
    if (comparison->fairness.mismatch && !comparison->forced) {
        comparison->verdict = VERDICT_INCOMPARABLE;
        return;
    }
    double tests = choose_deciding_rows(comparison);
    double risk = fmax(ESTIMATE_RISK / tests, LEAST_FAMILY_RISK) / tests;
    size_t deciding = 0, same = 0, slower = 0, faster = 0;
    bool undone = false;
    for (size_t i = 0; i <= comparison->row_count; i++) {
        struct row *row = row_at(comparison, i);
        row->confirmed = holds_at(row, risk);
        deciding += row->decides || is_unaccounted(comparison, row);
        if (!row->decides)
            continue;
        same += row->verdict == VERDICT_SAME;
        slower += row->confirmed && row->verdict == VERDICT_SLOWER;
        faster += row->confirmed && row->verdict == VERDICT_FASTER;
    }
    if (comparison->has_total)
        undone = comparison->total.verdict == VERDICT_SLOWER ||
                 comparison->total.doubt == DOUBT_STATE_MOVED;

    if (slower > 0)
        comparison->verdict = VERDICT_SLOWER;
    else if (faster > 0 && !undone)
        comparison->verdict = VERDICT_FASTER;
    else
        comparison->verdict =
            deciding > 0 && same == deciding ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
}
