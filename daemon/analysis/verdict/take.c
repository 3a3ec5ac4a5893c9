#include "daemon/analysis/verdict/take.h"

#define SUSTAINED_SHARE 0.1

bool take_open(const struct run *run, int arm, struct excerpt excerpt, struct pool *pool,
               struct take *out)
{
    size_t parts;
    *out = (struct take){.run = run, .arm = arm, .sole_part = series_sole_part(run)};
    if (!reel_make(run, excerpt, pool, &out->reel))
        return false;
    return out->sole_part ? costs_of_series(&out->reel, out->sole_part, arm, pool, &out->total)
                          : costs_of_total(&out->reel, arm, pool, &out->total, &parts);
}

bool take_gauge(struct take *take, const struct instruments *instruments, struct pool *pool,
                struct pool *scratch)
{
    const struct reel *reel = &take->reel;
    take->gauge = (struct gauge){0};
    take->state = (struct state){0};
    if (instruments->count == 0)
        return true;
    struct gauge gauge;
    if (!gauge_make(reel, instruments, pool, scratch, &gauge))
        return false;
    take->gauge = gauge;

    size_t frames[GAUGE_MAX_CELLS] = {0};
    for (size_t slot = 0; reel->arms && slot < reel->count; slot++) {
        if (take->gauge.cell_of[slot] != NO_CELL)
            frames[take->gauge.cell_of[slot]] += reel->arms[slot] == take->arm;
    }
    double known = 0;
    for (size_t i = 0; i < take->gauge.cell_count; i++) {
        double weight = (double)(reel->arms ? frames[i] : take->gauge.cells[i].frames);
        state_add(&take->state, &take->gauge.cells[i].state, weight);
        known += weight;
    }
    take->state = state_divided(take->state, known > 0 ? known : 1);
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
