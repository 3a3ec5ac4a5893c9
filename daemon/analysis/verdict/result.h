/* result: a finished comparison, as facts. daemon/report puts them into words and JSON.
 * Changes are fractions: 0.03 is 3% slower. What is unknown is NAN. */
#ifndef GEAR_RESULT_H
#define GEAR_RESULT_H
#include "common/config/config.h"
#include "daemon/analysis/compare.h"
#include "daemon/analysis/crew.h"
#include "daemon/analysis/verdict/fairness.h"
#include "daemon/analysis/verdict/overlap.h"

#define NO_ROW SIZE_MAX
#define SERIES_ABSENT UINT32_MAX
#define LEAST_TOLERANCE_NS 1000.0

enum {
    ROW_MAX_STATES = 5,
    ROW_FEW_FRAMES = 30, /* a side with fewer is too short to show its own noise */
};

enum verdict {
    VERDICT_INCONCLUSIVE,
    VERDICT_SAME,
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_INCOMPARABLE,
    VERDICT_ADDED,
    VERDICT_REMOVED,
};

enum evidence {
    EVIDENCE_NONE,
    EVIDENCE_REPEATS,
    EVIDENCE_CLOCK,
    EVIDENCE_PROBE,
    EVIDENCE_LOCKED,
    EVIDENCE_INTERLEAVED,
};

/* Why a row is inconclusive. */
enum doubt {
    DOUBT_NONE,
    DOUBT_NO_READINGS, /* a side has only lost ones */
    DOUBT_PART_UNREAD, /* the total lacks the readings of one of its parts */
    DOUBT_REGROUPED,   /* the total holds a parent's gaps on one side only */
    DOUBT_ZERO,        /* a side was measured as nothing */
    DOUBT_STATE_MOVED, /* the change moved the state, and that undoes it */
    DOUBT_OUTLIERS,    /* the same without them, but not with them */
    DOUBT_ORDER,       /* work that comes in step with a fixed order of the arms */
    DOUBT_DISTURBED,
    DOUBT_SHARED_GPU, /* the runs say so themselves */
    DOUBT_STATE_UNSEEN,
    DOUBT_NO_SHARED_STATE,
    DOUBT_SCENE,
    DOUBT_FEW_FRAMES,
    DOUBT_NOISE,
    DOUBT_EARLY, /* a sequential interval would still rule nothing out */
    DOUBT_LAG,   /* interleaved, it moves against the GPU's time */
};

/* What a row has to do with the shader that an interleaved run swapped; see swapped.h. */
enum tie {
    TIE_UNKNOWN,
    TIE_APART,
    TIE_NESTED, /* it holds a swapped row, or lies within one */
    TIE_SWAPPED,
};

struct row_side {
    size_t runs;        /* that have the series */
    size_t runs_used;   /* in the estimate */
    size_t runs_unread; /* that lost all of its readings, or all but a few */
    double frames, frames_used, lost;
    double mean_ns; /* per frame, as run */
    double p99_ns, hitches;
    double rate;             /* the share of frames in which it runs */
    double recurring, stray; /* logarithms of the factors that spikes add */
    double irregular;        /* the part of `recurring` that keeps no rhythm */
    double step_ns;
    struct spread mean_error; /* of the logarithm of `mean_ns` */
};

enum budget_status {
    BUDGET_NONE,
    BUDGET_WITHIN,
    BUDGET_UNDECIDED,
    BUDGET_OVER,
};

struct budget {
    enum budget_status status;
    double limit_ns;
    double cost_ns, low_ns, high_ns; /* the candidate's, as run, without its ignored parts */
    bool has_hole;                   /* the cost lacks a part whose readings were lost */
    bool has_rival;                  /* it is over, but holds another program's time */
};

enum rule_use {
    RULE_FOR_OTHER_RUNS,
    RULE_UNMATCHED,
    RULE_APPLIED,
};

struct shared_state {
    struct state state;
    double change, low, high;
    double ns[SIDES], frames[SIDES];
};

struct row {
    const struct run *run; /* with `series`, names the row; NULL for the total */
    size_t series;
    enum kind kind;
    uint64_t key;
    size_t parent; /* an earlier row, or NO_ROW */
    bool has_gpu_children;
    enum tie tie;

    enum verdict verdict;
    enum evidence evidence;
    enum doubt doubt;
    double change, low, high, raw_change;
    double tolerance; /* the threshold, or the least tolerance in time if that is more */
    bool decides;     /* it has a say in the verdict on the whole */
    bool confirmed;   /* faster or slower even allowing for the number of series */
    bool firm;        /* confirmed by its interval too, and not by a wager alone */
    bool side_effect; /* it changed though it was not swapped, and so has lost its say */
    struct row_side sides[SIDES];
    struct shared_state *states;
    size_t state_count;

    /* What the config makes of it: see rulebook.h, leeway.h and budgets.h. */
    double threshold;
    bool ignored;
    struct range leeway_ns; /* the change that its ignored and looser parts may account for */
    double ignored_ns;      /* what its ignored parts cost in the candidate */
    bool excused;           /* the leeway covers all that keeps it from being the same */
    struct budget budget;

    /* How the estimate came about. */
    bool estimated;
    struct estimate estimate;
    enum bridge bridge;
    bool replayed, on_plateaus, scene_changes;
    double unseen;        /* the logarithm by which it was widened for unmeasured state */
    bool from_history;    /* the width came from the spread between earlier runs */
    double order_effect;  /* the logarithm by which it was widened for a fixed order */
    double dearer[SIDES]; /* the peak of the wager that this arm costs more; sequential only */
    double refresh_hz;    /* of the display that caps this frame time, or 0 */
};

static inline bool row_changed(const struct row *row)
{
    return row->verdict == VERDICT_FASTER || row->verdict == VERDICT_SLOWER;
}

/* Whether it is work that the graphics API cannot time. */
static inline bool row_is_not_measurable(const struct row *row)
{
    return row->run && (row->run->series[row->series].flags & SERIES_NOT_MEASURABLE);
}

struct comparison {
    enum verdict verdict;
    double threshold;              /* of the rows that no rule gives another */
    const struct run *runs[SIDES]; /* arrays; the same one run for the arms of a run */
    size_t run_counts[SIDES];
    bool of_arms, forced, alone;
    bool sequential, settled; /* see sequential.h */
    size_t rounds;            /* see rounds.h */

    struct row *rows; /* parents before children */
    size_t row_count;
    uint32_t **series_of[SIDES]; /* [side][run][row]: an index into its series, or SERIES_ABSENT */
    struct row total;
    bool has_total, total_is_one_row;
    bool regrouped;           /* see regroup.h */
    bool work_moved;          /* what some series saved seems to be spent elsewhere */
    const struct row *unread; /* GPU work that the total should hold but cannot, or NULL */

    struct fairness fairness;
    enum evidence evidence; /* the best that the runs offer */
    struct instruments instruments;
    struct state fastest; /* what counts as full speed */
    double state_gap;     /* the candidate's mean slowness less the baseline's; 0 if unmeasured */
    bool state_follows;   /* runs taken in turns show that the change causes that gap */
    bool in_turns;        /* the sides alternated often enough to count as evidence */
    bool lock_slipped;    /* the runs were locked, yet measured at different speeds */
    bool probes_unusable; /* there are probes, but too coarse, too few or of other names */
    bool arms_in_stretches, fixed_order, arms_ignored, excerpt_ignored;
    bool excerpt_empty;    /* some run has frames, but none in the part asked for */
    bool disturbed[SIDES]; /* something else seems to have used the GPU */
    bool shared[SIDES];    /* a run's conditions say that something did */

    struct config config;     /* the first candidate's */
    enum rule_use *rule_uses; /* for each of its rules */
    bool config_broken;
    struct error config_fault;

    struct pool pool;                          /* holds the arrays above, but for `rows` */
    struct pool state_pools[CREW_MAX_WORKERS]; /* the rows' states, by who measured them */
};

/* The total comes after the other rows. */
static inline struct row *row_at(struct comparison *comparison, size_t index)
{
    return index < comparison->row_count ? &comparison->rows[index] : &comparison->total;
}

/* Whether a series' time is part of that of an ancestor of this kind. */
static inline bool kind_holds(enum kind whole, enum kind part)
{
    return whole != KIND_FRAME && whole != KIND_PROBE && kind_is_gpu(whole) == kind_is_gpu(part);
}

/* The nearest parent whose time includes this row's, or NULL. A frame is not work, and CPU work
 * only launches GPU work. */
static inline struct row *row_holder(const struct comparison *comparison, const struct row *row)
{
    for (size_t i = row->parent; i != NO_ROW; i = comparison->rows[i].parent) {
        if (kind_holds(comparison->rows[i].kind, row->kind))
            return &comparison->rows[i];
    }
    return NULL;
}

#endif
