#include "daemon/analysis/verdict/sequential.h"

#include <math.h>

#include "daemon/analysis/verdict/repeats.h"
#include "daemon/analysis/verdict/rounds.h"

/* The mixture's weight, in frames a side. The boundary is tightest at about ten times as many. */
#define PRIOR_FRAMES 16
#define LEAST_RISK 1e-12 /* of one look; its quantile can still be computed */
#define WAGER_SHARE 0.1  /* of the risk: swapping a shader for itself must all but never alarm */

/* Cautious in the first few blocks, whose coins may all match a rhythm. */
#define PRIOR_ROUNDS 6
#define ROUNDS_SHARE 0.5 /* of the risk; the rest pays for choosing the sharpest estimate */

enum {
    /* A side, before `same` is settled. A cost in one frame of sixty has then shown itself, 19
     * times out of 20. */
    FRAMES_FOR_SAME = 180,
    ROUNDS_FOR_SAME = 20, /* for runs that hold only a figure or two, each a mean of its own */
};

/* Robbins's normal mixture: with this risk, a mean ever strays more than z standard errors from the
 * truth. It is given back as one look's risk, so that Student's t can widen it further for a
 * variance that is itself an estimate. */
static double risk_of_look(double units, double prior, double risk)
{
    double z_squared = (1 + prior / units) * log((1 + units / prior) / square(risk));
    return fmax(erfc(sqrt(z_squared / 2)), LEAST_RISK);
}

double sequential_risk(const struct comparison *comparison, const struct row *row, double risk)
{
    if (!comparison->sequential)
        return risk;
    if (comparison->rounds > 0)
        return risk_of_look((double)comparison->rounds, PRIOR_ROUNDS, ROUNDS_SHARE * risk);
    double frames = 2 / (1 / row->sides[BASELINE].frames + 1 / row->sides[CANDIDATE].frames);
    return risk_of_look(frames, PRIOR_FRAMES, risk);
}

bool sequential_is_early(const struct comparison *comparison)
{
    return comparison->rounds > 0 && comparison->rounds < REPEATS_LEAST_RUNS;
}

static bool has_wagers(const struct comparison *comparison, const struct row *row)
{
    return comparison->sequential && row->evidence == EVIDENCE_INTERLEAVED;
}

bool sequential_is_dearer(const struct comparison *comparison, const struct row *row,
                          enum side side, double risk)
{
    return has_wagers(comparison, row) && row->dearer[side] >= SIDES / (WAGER_SHARE * risk);
}

struct range sequential_interval(const struct comparison *comparison, const struct row *row,
                                 double risk)
{
    struct range interval =
        estimate_interval(row->estimate, sequential_risk(comparison, row, risk));
    if (!has_wagers(comparison, row))
        return interval;
    if (!sequential_is_dearer(comparison, row, CANDIDATE, risk))
        interval.low = fmin(interval.low, 0);
    if (!sequential_is_dearer(comparison, row, BASELINE, risk))
        interval.high = fmax(interval.high, 0);
    return interval;
}

/* An early estimate can overshoot the tolerance by chance. So the whole interval must lie beyond
 * it, or else be so narrow that the change is known to lie about on it. Settling asks for more than
 * the verdict does, or the frames that arrive while the run is being stopped would often undo it.
 */
static bool settles(const struct comparison *comparison, const struct row *row,
                    enum verdict verdict)
{
    if (!row->decides || row->verdict != verdict)
        return false;
    if (verdict == VERDICT_SAME)
        return comparison->rounds >= ROUNDS_FOR_SAME ||
               fmin(row->sides[BASELINE].frames, row->sides[CANDIDATE].frames) >= FRAMES_FOR_SAME;
    return row->firm && (!row->estimated || fmax(row->low, -row->high) >= row->tolerance ||
                         row->high - row->low <= row->tolerance / 2);
}

static bool any_is_recording(const struct comparison *comparison)
{
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < comparison->run_counts[side]; i++) {
            if (comparison->runs[side][i].head.status == RUN_RECORDING)
                return true;
        }
    }
    return false;
}

bool sequential_is_settled(const struct comparison *comparison)
{
    enum verdict verdict = comparison->verdict;
    if (verdict == VERDICT_INCONCLUSIVE)
        return false;
    if (verdict == VERDICT_INCOMPARABLE)
        return !any_is_recording(comparison); /* the field that differs may not be in yet */
    if (comparison->rounds > 0 && comparison->rounds < ROUNDS_TO_SETTLE)
        return false;
    bool settled = settles(comparison, &comparison->total, verdict);
    for (size_t i = 0; i < comparison->row_count; i++)
        settled |= settles(comparison, &comparison->rows[i], verdict);
    return settled;
}
