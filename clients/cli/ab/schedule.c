#include "clients/cli/ab/schedule.h"

#include "clients/hook/chance.h"

size_t schedule_side(const struct schedule *schedule, size_t round, size_t turn)
{
    return chance_arm(schedule->seed, SCHEDULE_SIDES * round + turn) == GEAR_MODIFIED;
}

/* When each side has gone first equally often; and at once, as the runs may be incomparable. */
bool schedule_looks(size_t rounds)
{
    return rounds == 1 || rounds % 2 == 0;
}

enum ending schedule_ending(const struct schedule *schedule, const struct standing *standing)
{
    if (standing->settled)
        return ENDING_SETTLED;
    if (standing->rounds >= schedule->most_rounds)
        return ENDING_ROUNDS;
    bool fits = standing->elapsed_ns + standing->round_ns < schedule->most_ns;
    return fits || standing->rounds == 0 ? ENDING_NONE : ENDING_TIME;
}
