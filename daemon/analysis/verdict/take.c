#include "daemon/analysis/verdict/take.h"

#define SUSTAINED_SHARE 0.1

bool take_open(const struct run *run, int arm, struct excerpt excerpt, struct pool *pool,
               struct take *out)
{
    *out = (struct take){.run = run, .arm = arm};
    return reel_make(run, excerpt, pool, &out->reel) &&
           costs_of_total(&out->reel, arm, pool, &out->total, &out->total_parts);
}

bool take_gauge(struct take *take, const struct instruments *instruments, struct pool *pool,
                struct pool *scratch)
{
    const struct reel *reel = &take->reel;
    take->gauge = (struct gauge){0};
    take->state = (struct state){0};
    if (instruments->count == 0)
        return true;
    if (!gauge_make(reel, instruments, pool, scratch, &take->gauge))
        return false;

    struct state sum = {0};
    double frames = 0;
    for (size_t slot = 0; slot < reel->count; slot++) {
        uint16_t cell = take->gauge.cell_of[slot];
        if (cell != NO_CELL && (!reel->arms || reel->arms[slot] == take->arm)) {
            state_add(&sum, &take->gauge.cells[cell].state, 1);
            frames++;
        }
    }
    take->state = state_divided(sum, frames > 0 ? frames : 1);
    return true;
}

struct state take_fastest(const struct take *take)
{
    const struct gauge *gauge = &take->gauge;
    double wanted = SUSTAINED_SHARE * gauge->known * (double)take->reel.count;
    for (size_t i = 0; i < gauge->cell_count; i++) {
        wanted -= (double)gauge->cells[i].frames;
        if (wanted <= 0)
            return gauge->cells[i].state;
    }
    return take->state;
}
