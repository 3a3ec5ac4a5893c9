/* bout: `samegear ab` on a made-up machine whose true costs are known. The order and the stopping
 * are the command's own, and the verdicts the daemon's. Seeded. */
#ifndef GEAR_TEST_BOUT_H
#define GEAR_TEST_BOUT_H
#include "daemon/analysis/verdict/result.h"
#include "tests/unit/verdict/simulate.h"

/* What makes runs of one program differ. Sizes are fractions of its cost. */
struct machine {
    const char *name;
    struct script script; /* of each run */
    double heavy_tail;    /* the scale of an offset from Cauchy's distribution */
    double mishaps;       /* the share of runs that take half as long again */
    double heating;       /* what it comes to, over about ten runs */
    double wander;        /* the step of a random walk, from run to run */
    double throttling;    /* the chance, in each run, that a 20% cap comes or goes */
    double second_turn;   /* what it costs to go second in a round */
    double rhythm;        /* the height of a wave, with a period of 2 to 10 runs */
};

const struct machine *machine_at(size_t index); /* NULL past the last */

struct bout {
    const struct machine *machine;
    double change, threshold;
    size_t most_rounds;
    bool naive; /* stop at the first change that a plain comparison shows */
};

struct bout_result {
    enum verdict verdict; /* at the end */
    size_t rounds;
    bool ever_changed; /* some look said faster or slower, as Ctrl-C would have shown */
    bool ever_missed;  /* some look's interval for the first pass left out the truth */
};

struct bout_result bout_play(const struct bout *bout, struct dice *dice);

#endif
