/* schedule: the order of the two commands, and when to stop. No I/O, so that a simulation can run
 * the very same rules. */
#ifndef GEAR_SCHEDULE_H
#define GEAR_SCHEDULE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SCHEDULE_SIDES = 2,        /* 0 is A, the baseline */
    SCHEDULE_MAX_ROUNDS = 100, /* a comparison takes no more runs a side */
};

enum ending {
    ENDING_NONE,
    ENDING_SETTLED,
    ENDING_TIME,
    ENDING_ROUNDS,
    ENDING_INTERRUPTED,
};

struct schedule {
    uint64_t seed;
    size_t most_rounds;
    int64_t most_ns;
};

struct standing {
    size_t rounds;      /* that count, and are complete */
    int64_t elapsed_ns; /* with the warm-up */
    int64_t round_ns;   /* how long the last round took */
    bool settled;       /* at the last look */
};

/* The side that takes this turn, 0 or 1, of a round. Rounds count from 0, and each two of them are
 * A B B A or B A A B. */
size_t schedule_side(const struct schedule *schedule, size_t round, size_t turn);

/* Whether to ask for the verdict after so many rounds. */
bool schedule_looks(size_t rounds);

/* Why there is to be no further round, or ENDING_NONE. */
enum ending schedule_ending(const struct schedule *schedule, const struct standing *standing);

#endif
