/* steps: cuts a sequence of costs into stretches of one level. A point that is far from its level
 * counts the same however far it is, so no spike can pay for a stretch of its own. */
#ifndef GEAR_STEPS_H
#define GEAR_STEPS_H
#include "daemon/analysis/verdict/estimate.h"
#include "daemon/analysis/verdict/pool.h"

enum {
    STEPS_LEAST_POINTS = 4, /* two on each side */
};

/* One commit's cost. Costs are logarithms. */
struct point {
    size_t commit;
    double value, raw; /* at equal state, and as run */
    double rank;       /* of its state */
    double sd;         /* steps_find widens this by the scatter between commits */

    double level; /* of its stretch; this and `spike` are results */
    bool spike;
};

struct step {
    size_t at;       /* the point that most likely begins the new level */
    size_t from, to; /* the last that is surely of the old level, and the first surely of the new */
    double before, after;
    struct range interval; /* of after - before */
};

/* The least change that counts: the larger of the two. */
struct tolerance {
    double fraction, ns;
};

struct steps {
    struct step *items; /* oldest first; smaller shifts show only in the points' levels */
    size_t count;
};

/* The steps live in `pool`. False when out of memory. */
bool steps_find(struct point *points, size_t count, struct tolerance tolerance, struct pool *pool,
                struct steps *out);

#endif
