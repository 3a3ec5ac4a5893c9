/* Prints the tables of docs/accuracy.md: how often watching a run raises a false alarm, and how
 * soon a verdict settles. Seeded, so the figures are the same everywhere. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/result.h"
#include "tests/unit/verdict/watch.h"

enum {
    NULL_RUNS = 250,
    NULL_FRAMES = 3000,
    CHANGED_RUNS = 30,
    CHANGED_FRAMES = 10000,
    SIDE_EFFECT_RUNS = 100,
    COVERAGE_RUNS = 150,
    COVERAGE_FRAMES = 1200,
};

static void print_alarms(struct watch watch)
{
    struct dice dice = {1};
    double whole = 0, row = 0, missed = 0, percent = 100.0 / NULL_RUNS;
    for (int i = 0; i < NULL_RUNS; i++) {
        struct seen seen = watch_run(&watch, &dice);
        whole += seen.alarm;
        row += seen.row_alarm;
        missed += seen.missed;
    }
    printf("%-9s %-10s threshold %g%%: whole %4.1f%%, one pass %4.1f%%, its interval %4.1f%%\n",
           watch.scene->name, watch.plain ? "plain" : "sequential", 100 * watch.threshold,
           whole * percent, row * percent, missed * percent);
}

static void print_settling(const struct scene *scene, double change, enum verdict right)
{
    const struct watch watch = {scene, change, COMPARE_DEFAULT_THRESHOLD, CHANGED_FRAMES,
                                .until_settled = true};
    struct dice dice = {2};
    double frames[CHANGED_RUNS];
    int wrong = 0, missed = 0;
    for (int i = 0; i < CHANGED_RUNS; i++) {
        struct seen seen = watch_run(&watch, &dice);
        frames[i] = seen.settled_at ? (double)seen.settled_at : INFINITY;
        wrong += seen.settled_at && seen.settled_as != (int)right;
        missed += seen.missed;
    }
    stats_sort(frames, CHANGED_RUNS);
    printf(
        "%-9s %+4.0f%%: half settle by frame %5.0f, 90%% by %5.0f; %d wrongly; %d intervals miss\n",
        scene->name, 100 * change, frames[CHANGED_RUNS / 2], frames[CHANGED_RUNS * 9 / 10], wrong,
        missed);
}

static void print_coverage(const struct scene *scene, double change)
{
    const struct watch watch = {scene, change, COMPARE_DEFAULT_THRESHOLD,
                                .frames = COVERAGE_FRAMES};
    struct dice dice = {4};
    int missed = 0;
    for (int i = 0; i < COVERAGE_RUNS; i++)
        missed += watch_run(&watch, &dice).missed;
    printf("%-9s %+4.0f%%: the interval misses at some look in %4.1f%%\n", scene->name,
           100 * change, 100.0 * missed / COVERAGE_RUNS);
}

static void print_side_effects(double change, double side_effect, bool names_shader)
{
    const struct watch watch = {.scene = &SCENES[SCENE_STARVED],
                                .change = change,
                                .threshold = COMPARE_DEFAULT_THRESHOLD,
                                .frames = NULL_FRAMES,
                                .side_effect = side_effect,
                                .names_shader = names_shader};
    struct dice dice = {3};
    int wrong = 0;
    for (int i = 0; i < SIDE_EFFECT_RUNS; i++)
        wrong += watch_run(&watch, &dice).wrong_way;
    printf("%-9s %+4.0f%%, and %+4.0f%% on the next frame's other pass, shader %s: %d of %d go the "
           "wrong way\n",
           watch.scene->name, 100 * change, 100 * side_effect, names_shader ? "named" : "unnamed",
           wrong, SIDE_EFFECT_RUNS);
}

/* Any threshold above 0 only takes alarms away. An argument picks one scene by its name. */
int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (const struct scene *scene = SCENES; scene < SCENES + SCENE_COUNT; scene++) {
        if (argc > 1 && strcmp(argv[1], scene->name) != 0)
            continue;
        print_alarms((struct watch){.scene = scene, .frames = NULL_FRAMES});
        print_alarms((struct watch){.scene = scene, .frames = NULL_FRAMES, .plain = true});
        print_settling(scene, 1, VERDICT_SLOWER);
        print_settling(scene, -0.2, VERDICT_FASTER);
        print_settling(scene, 0.05, VERDICT_SLOWER);
        print_settling(scene, 0, VERDICT_SAME);
        if (scene->starved == 0)
            continue;
        print_coverage(scene, -0.7);
        print_coverage(scene, 1);
        print_coverage(scene, 3);
        for (int named = 0; named < 2; named++) {
            print_side_effects(0.5, 0.5, named);
            print_side_effects(-0.3, -0.3, named);
        }
    }
    return EXIT_SUCCESS;
}
