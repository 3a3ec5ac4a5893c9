/* Plays `samegear ab` on made-up machines, and prints the table of docs/ab.md. It fails if more
 * than 5% of the experiments on any machine are ever misled.
 *
 *     ab [EXPERIMENTS [SEED [WORDS]]]      WORDS are from the names of the machines to play */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/cli/ab/schedule.h"
#include "daemon/analysis/stats.h"
#include "tests/unit/ab/bout.h"

#define MOST_PERCENT 5.0
#define REAL_CHANGE 0.05

enum {
    DEFAULT_EXPERIMENTS = 1000, /* a rate near the limit is then known to within 1.4 points */
};

/* In percent of the experiments. */
struct tally {
    double ever_changed, ever_missed, slower, same;
    double median_rounds;
};

static struct tally play(struct bout bout, size_t experiments, struct dice *dice)
{
    struct tally tally = {0};
    double *rounds = calloc(experiments, sizeof *rounds), one = 100 / (double)experiments;
    if (!rounds)
        abort();
    for (size_t i = 0; i < experiments; i++) {
        struct bout_result result = bout_play(&bout, dice);
        tally.ever_changed += one * result.ever_changed;
        tally.ever_missed += one * result.ever_missed;
        tally.slower += one * (result.verdict == VERDICT_SLOWER);
        tally.same += one * (result.verdict == VERDICT_SAME);
        rounds[i] = (double)result.rounds;
    }
    tally.median_rounds = stats_median(rounds, experiments);
    free(rounds);
    return tally;
}

static bool score(const struct machine *machine, size_t experiments, struct dice *dice)
{
    const double usual = COMPARE_DEFAULT_THRESHOLD;
    const size_t most = SCHEDULE_MAX_ROUNDS;
    struct tally none = play((struct bout){machine, 0, usual, most, false}, experiments, dice),
                 bare = play((struct bout){machine, 0, 0, most, false}, experiments, dice),
                 naive = play((struct bout){machine, 0, 0, most, true}, experiments, dice),
                 real = play((struct bout){machine, REAL_CHANGE, usual, most, false}, experiments,
                             dice);
    printf("| %s | %.1f%% | %.1f%% | %.0f%% | %.0f%% in %.0f | %.0f%% in %.0f |\n", machine->name,
           none.ever_changed, bare.ever_changed, naive.ever_changed, none.same, none.median_rounds,
           real.slower, real.median_rounds);
    fflush(stdout);
    return none.ever_changed <= MOST_PERCENT && bare.ever_changed <= MOST_PERCENT &&
           real.ever_missed <= MOST_PERCENT && real.same <= MOST_PERCENT;
}

int main(int argc, char **argv)
{
    size_t experiments = argc > 1 ? strtoul(argv[1], NULL, 10) : DEFAULT_EXPERIMENTS;
    uint64_t seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    if (experiments == 0)
        return 2;
    puts("| Machine | False alarms | At threshold 0 | Naive, at 0 | Unchanged: `same`, in rounds | "
         "5% more: `slower`, in rounds |\n|---|--:|--:|--:|--:|--:|");
    bool ok = true;
    for (size_t i = 0; machine_at(i); i++) {
        if (argc <= 3 || strstr(machine_at(i)->name, argv[3]))
            ok &= score(machine_at(i), experiments, &(struct dice){seed});
    }
    if (!ok)
        fputs("More than 5% of the experiments on some machine were misled.\n", stderr);
    return !ok;
}
