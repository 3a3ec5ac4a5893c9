#include <math.h>

#include "daemon/report/comparison_words.h"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): sentences run over two lines

/* In the order in which they are given: the most effective first. */
enum remedy {
    RESTORE_READINGS,
    INTERLEAVE,
    SHUFFLE,
    ADD_PROBE,
    TAKE_TURNS,
    LOCK,
    SHARE_STATE,
    SAME_REPLAY,
    QUIET_GPU,
    MORE_READINGS,
    RECORD_LONGER,
    FIND_CAUSE,
    WEIGH_STATE,
    WEIGH_TOTAL,
    REMEDY_COUNT,
};

static const char *const REMEDIES[] = {
    [RESTORE_READINGS] = "Find out why the readings were lost, and record again.",
    [INTERLEAVE] = "Interleave the two versions in one run. State and scene then cancel, even with "
                   "coarse timestamps.",
    [SHUFFLE] = "Choose between A B B A and B A A B at random for each block of four frames.",
    [ADD_PROBE] =
        "Add the probe to both runs, so that frames can be matched by the GPU's real speed.",
    [TAKE_TURNS] = "Record five runs a side in turns (A B B A ...), each with its started_at; "
                   "`samegear ab` does that.",
    [LOCK] = "If the GPU was locked at one performance level, declare that in each run's states.",
    [SHARE_STATE] = "Record again with both sides equally warm, or record one run that goes from "
                    "cool to hot, which shows how each series responds.",
    [SAME_REPLAY] = "Hold the camera still, or step the same replay by frame and not by the clock.",
    [QUIET_GPU] = "Close other programs that use the GPU, and record again.",
    [MORE_READINGS] =
        "Take more readings, at least five a side; single ones scatter by a tenth or more.",
    [RECORD_LONGER] = "Record for longer, or raise the threshold.",
    [FIND_CAUSE] =
        "To rule out that the change itself slowed the GPU down, record five runs a side in turns.",
    [WEIGH_STATE] =
        "Judge by the cost as run if this device's power and heat are typical of your users'.",
    [WEIGH_TOTAL] =
        "Judge by the total, or time one group that holds both the old and the new work.",
};

#define BIT(remedy) (1U << (remedy))
#define LIVE_ONLY (BIT(INTERLEAVE) | BIT(ADD_PROBE))

static unsigned remedies_for(const struct row *row)
{
    static const unsigned BY_DOUBT[] = {
        [DOUBT_ZERO] = BIT(RECORD_LONGER),
        [DOUBT_STATE_MOVED] = BIT(WEIGH_STATE),
        [DOUBT_OUTLIERS] = BIT(RECORD_LONGER),
        [DOUBT_ORDER] = BIT(SHUFFLE),
        [DOUBT_DISTURBED] = BIT(QUIET_GPU) | BIT(INTERLEAVE),
        [DOUBT_SHARED_GPU] = BIT(QUIET_GPU) | BIT(INTERLEAVE) | BIT(TAKE_TURNS),
        [DOUBT_STATE_UNSEEN] = BIT(INTERLEAVE) | BIT(ADD_PROBE) | BIT(TAKE_TURNS) | BIT(LOCK),
        [DOUBT_NO_SHARED_STATE] = BIT(INTERLEAVE) | BIT(SHARE_STATE),
        [DOUBT_SCENE] = BIT(INTERLEAVE) | BIT(SAME_REPLAY) | BIT(TAKE_TURNS),
        [DOUBT_FEW_FRAMES] = BIT(MORE_READINGS),
        [DOUBT_LAG] = BIT(TAKE_TURNS),
        [DOUBT_EARLY] = BIT(RECORD_LONGER),
        [DOUBT_NOISE] = BIT(INTERLEAVE) | BIT(RECORD_LONGER),
    };
    bool unconfirmed = row->verdict != VERDICT_SAME && row->doubt == DOUBT_NONE && !row->confirmed;
    unsigned remedies = unconfirmed ? BIT(RECORD_LONGER) : BY_DOUBT[row->doubt];
    bool few = fmin(row->sides[BASELINE].frames, row->sides[CANDIDATE].frames) < ROW_FEW_FRAMES;
    if (few && (remedies & BIT(RECORD_LONGER)))
        remedies = (remedies & ~BIT(RECORD_LONGER)) | BIT(MORE_READINGS);
    bool gauged = row->evidence == EVIDENCE_PROBE || row->evidence == EVIDENCE_CLOCK;
    if (row->confirmed && row->verdict == VERDICT_FASTER && gauged && row->raw_change > 0)
        remedies |= BIT(FIND_CAUSE);
    if (row->evidence == EVIDENCE_CLOCK && (remedies & BIT(INTERLEAVE)))
        remedies |= BIT(ADD_PROBE);
    if (row->evidence == EVIDENCE_INTERLEAVED)
        remedies &= ~BIT(INTERLEAVE);
    if (!kind_follows_state(row->kind))
        remedies &= ~(BIT(ADD_PROBE) | BIT(LOCK));
    return remedies;
}

static void advise_on_mismatch(const struct comparison *comparison, struct buffer *list)
{
    static const char *const TEXTS[] = {
        [MISMATCH_DEVICE] = "Record both sides on the same device.",
        [MISMATCH_BENCHMARK] = "Pick two runs of the same benchmark.",
        [MISMATCH_CONDITION] = "Record both sides under the same conditions.",
        [MISMATCH_TIMING] = "Compare a capture with a capture locked at the same level, or a live "
                            "run with a live run.",
        [MISMATCH_LOCK] = "Lock both runs in the same state, or add the probe to both.",
    };
    const struct fairness *fairness = &comparison->fairness;
    WORDS_ITEM(list, "%s",
               fairness_differs_in_sharing(fairness) ? REMEDIES[QUIET_GPU]
                                                     : TEXTS[fairness->mismatch]);
    WORDS_ITEM(list, "To get a verdict all the same, use the force option.");
}

void words_advice(const struct comparison *comparison, struct buffer *list)
{
    if (comparison->verdict == VERDICT_INCOMPARABLE) {
        advise_on_mismatch(comparison, list);
        return;
    }
    unsigned remedies = comparison->total.decides ? remedies_for(&comparison->total) : 0;
    for (size_t i = 0; i < comparison->row_count; i++)
        remedies |= comparison->rows[i].decides ? remedies_for(&comparison->rows[i]) : 0;
    if (comparison->unread)
        remedies |= BIT(RESTORE_READINGS);
    if (comparison->work_moved && comparison->verdict == VERDICT_INCONCLUSIVE)
        remedies |= BIT(WEIGH_TOTAL);
    if (comparison->settled)
        remedies &= ~BIT(RECORD_LONGER);
    if (comparison->in_turns)
        remedies &= ~(BIT(TAKE_TURNS) | BIT(FIND_CAUSE));
    /* A debugger replays one frame, so it can run neither arms nor a probe. */
    if (fairness_is_capture(&comparison->runs[BASELINE]->head) && (remedies & ~LIVE_ONLY))
        remedies &= ~LIVE_ONLY;
    if (comparison->evidence == EVIDENCE_PROBE)
        remedies &= ~BIT(ADD_PROBE);
    for (int remedy = 0; remedy < REMEDY_COUNT; remedy++) {
        if (remedies & BIT(remedy))
            WORDS_ITEM(list, "%s", REMEDIES[remedy]);
    }
    if (remedies == 0 && comparison->verdict == VERDICT_INCONCLUSIVE)
        WORDS_ITEM(list, "Check that both sides have readings, under the same names.");
}

// NOLINTEND(bugprone-suspicious-missing-comma)
