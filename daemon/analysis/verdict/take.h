/* take: one run as a side of a comparison uses it. An interleaved run gives a take to each side. */
#ifndef GEAR_TAKE_H
#define GEAR_TAKE_H
#include "daemon/analysis/verdict/costs.h"
#include "daemon/analysis/verdict/gauge.h"

struct take {
    const struct run *run;
    int arm; /* 0 in a run that is not interleaved */
    struct reel reel;
    struct gauge gauge; /* without cells if state was not measured */
    struct state state; /* the mean */
    struct costs total;
    const struct series *sole_part; /* the series that is all of the total, or NULL */

    bool replayed;        /* it shows the same changing scene as the first baseline */
    int64_t replay_frame; /* its number for a frame that all such takes share */
};

/* Whether the GPU's state can explain the cost of this kind. A frame may be waiting for the GPU. */
static inline bool kind_follows_state(enum kind kind)
{
    return kind_is_gpu(kind) || kind == KIND_FRAME;
}

/* The take lives in `pool`. It has no gauge until take_gauge() is given some instruments. */
bool take_open(const struct run *run, int arm, struct excerpt excerpt, struct pool *pool,
               struct take *out);
bool take_gauge(struct take *take, const struct instruments *instruments, struct pool *pool,
                struct pool *scratch);

/* Its fastest sustained state. */
struct state take_fastest(const struct take *take);

#endif
