/* Scores the steps of histories that are built from recorded runs, in states drawn at random.
 * usage: history SEED COMMITS RECORDING.csv...     Exits with 1 if a target is missed. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/history/line.h"
#include "tests/accuracy/recordings.h"

enum {
    MOST_COMMITS = 500,
    SCORED_PASSES = 3, /* tonemap takes 8 µs, so 3% of it is under the tolerance */
    LEAST_GAP = 8,     /* commits between steps, and from either end */
    MOST_GAP = 32,
};

#define STEP 0.03
#define LEAST_FOUND 0.95
#define MOST_FALSE_IN_500 1.0

static const struct scenario {
    const char *name;
    size_t commits;
    double spike_share; /* of commits, at which one pass takes 5 to 50% longer */
    double stickiness;  /* the chance that a commit has the load of the one before */
    enum gauging gauging;
    bool recorded; /* the steps are those of a real change of shader */
} SCENARIOS[] = {
    {"recorded change", MOST_COMMITS, 0, 0, GAUGING_PROBE, true},
    {"any pass, spikes", MOST_COMMITS, 0.03, 0, GAUGING_PROBE, false},
    {"lasting states", MOST_COMMITS, 0, 0.9, GAUGING_PROBE, false},
    {"25 commits", 25, 0.03, 0, GAUGING_PROBE, false},
    {"clock only", MOST_COMMITS, 0.03, 0, GAUGING_CLOCK, false},
    {"no state", 100, 0.03, 0, GAUGING_NONE, false},
};

struct corpus {
    struct recording *items;
    size_t count;
    int changed; /* the recorded work of lighting that is nearest to a step */
};

struct tally {
    size_t commits, steps, found, ranged, invented;
};

/* A history, and the truth about it. */
struct story {
    struct line_runs runs;
    struct run outline;
    int steps[MOST_COMMITS][SCORED_PASSES]; /* 1 for slower, -1 for faster */
};

static size_t random_below(uint64_t *seed, size_t count)
{
    return (size_t)(random_share(seed) * (double)count);
}

static void plan_steps(const struct scenario *scenario, uint64_t *seed, struct story *story)
{
    int raised[SCORED_PASSES] = {0};
    size_t span = (scenario->commits < MOST_GAP + LEAST_GAP ? scenario->commits - LEAST_GAP
                                                            : (size_t)MOST_GAP) -
                  LEAST_GAP;
    for (size_t at = 0;
         (at += LEAST_GAP + random_below(seed, span)) + LEAST_GAP <= scenario->commits;) {
        size_t pass = scenario->recorded ? 0 : random_below(seed, SCORED_PASSES);
        story->steps[at][pass] = raised[pass] ? -1 : 1;
        raised[pass] = !raised[pass];
    }
}

static const struct recording *draw(const struct corpus *corpus, int lighting, const char *load,
                                    uint64_t *seed)
{
    for (;;) {
        const struct recording *recording = &corpus->items[random_below(seed, corpus->count)];
        if (recording->lighting == lighting && (!load || strcmp(recording->load, load) == 0))
            return recording;
    }
}

static void add_commit(struct story *story, struct run run)
{
    struct entry *entry = allocated(ARRAY_PUSH(story->runs.entries, story->runs.count));
    char commit[24];
    snprintf(commit, sizeof commit, "%08zx", story->runs.count);
    entry->run.head = (struct run_head){.row = (int64_t)story->runs.count,
                                        .started_at_ns = (int64_t)story->runs.count};
    entry->run.head.fields[FIELD_COMMIT] = allocated(strdup(commit));
    if (!digest_make(&run, &entry->run.digest, &(struct error){0}) ||
        !stays_read(&entry->run.digest, &entry->stays))
        abort();
    run_free(&story->outline);
    story->outline = run;
}

static void tell(const struct scenario *scenario, const struct corpus *corpus, uint64_t *seed,
                 struct story *story)
{
    int raised[SCORED_PASSES] = {0};
    const char *load = NULL;
    plan_steps(scenario, seed, story);
    for (size_t at = 0; at < scenario->commits; at++) {
        double factors[RECORDED_PASSES] = {1, 1, 1, 1};
        for (size_t pass = 0; pass < SCORED_PASSES; pass++) {
            raised[pass] += story->steps[at][pass];
            factors[pass] += raised[pass] && !scenario->recorded ? STEP : 0;
        }
        if (random_share(seed) < scenario->spike_share)
            factors[random_below(seed, SCORED_PASSES)] *= 1.05 + 0.45 * random_share(seed);
        const struct recording *recording =
            draw(corpus, raised[0] && scenario->recorded ? corpus->changed : 1000,
                 random_share(seed) < scenario->stickiness ? load : NULL, seed);
        load = recording->load;
        add_commit(story, recording_replay(recording, factors, scenario->gauging, seed));
    }
}

/* Whether the series truly steps that way at one of the commits from `first` to `last`. */
static bool steps_within(const struct story *story, size_t series, size_t first, size_t last,
                         int way)
{
    for (size_t at = first; at <= last && at < MOST_COMMITS; at++) {
        for (size_t pass = 0; pass < SCORED_PASSES; pass++) {
            if ((series == pass || series == CHRONICLE_TOTAL) && story->steps[at][pass] == way)
                return true;
        }
    }
    return false;
}

/* A step of any series, the total included, is false unless it or its range is at a true one. */
static void score_strand(const struct story *story, const struct strand *strand,
                         struct tally *tally)
{
    for (size_t i = 0; i < strand->steps.count; i++) {
        const struct step *step = &strand->steps.items[i];
        int way = step->after > step->before ? 1 : -1;
        bool near = steps_within(story, strand->series, step->at - 1, step->at + 1, way),
             ranged = steps_within(story, strand->series, step->from + 1, step->to, way);
        tally->found += near && strand->series != CHRONICLE_TOTAL;
        tally->ranged += ranged && strand->series != CHRONICLE_TOTAL;
        tally->invented += !near && !ranged;
    }
}

static void score_story(const struct story *story, struct tally *tally)
{
    struct chronicle chronicle = {0};
    if (!chronicle_open(story->runs.entries, story->runs.count, 0, &chronicle) ||
        !chronicle_follow(&chronicle, &story->outline, NAN))
        abort();
    for (size_t i = 0; i < chronicle.strand_count; i++)
        score_strand(story, &chronicle.strands[i], tally);
    for (size_t at = 0; at < story->runs.count; at++) {
        for (size_t pass = 0; pass < SCORED_PASSES; pass++)
            tally->steps += story->steps[at][pass] != 0;
    }
    tally->commits += story->runs.count;
    chronicle_free(&chronicle);
}

static bool score(const struct scenario *scenario, const struct corpus *corpus, uint64_t seed,
                  size_t commits)
{
    struct tally tally = {0};
    while (tally.commits < commits) {
        struct story story = {0};
        tell(scenario, corpus, &seed, &story);
        score_story(&story, &tally);
        line_runs_free(&story.runs);
        run_free(&story.outline);
    }
    double found = (double)tally.found / (double)tally.steps,
           invented = 500 * (double)tally.invented / (double)tally.commits;
    bool met = invented <= MOST_FALSE_IN_500 &&
               (found >= LEAST_FOUND || scenario->gauging != GAUGING_PROBE);
    printf("  %-17s %5zu steps  found %5.1f%%  in the range %5.1f%%  false in 500 commits %.2f%s\n",
           scenario->name, tally.steps, 100 * found,
           100 * (double)tally.ranged / (double)tally.steps, invented, met ? "" : "  MISSED");
    return met;
}

int main(int count, char **words)
{
    if (count < 4)
        return 2;
    struct corpus corpus = {.items = allocated(calloc((size_t)count, sizeof *corpus.items))};
    for (int i = 3; i < count; i++) {
        if (!recording_read(words[i], &corpus.items[corpus.count]))
            continue;
        int lighting = corpus.items[corpus.count++].lighting, wanted = (int)(1000 + 1000 * STEP);
        if (abs(lighting - wanted) < abs(corpus.changed - wanted))
            corpus.changed = lighting;
    }
    printf("history, from %zu runs; the recorded change is %.1f%%\n", corpus.count,
           corpus.changed / 10.0 - 100);
    bool met = true;
    for (size_t i = 0; i < COUNT_OF(SCENARIOS); i++)
        met &= score(&SCENARIOS[i], &corpus, strtoull(words[1], NULL, 10) << 32 | i,
                     strtoull(words[2], NULL, 10));
    free(corpus.items);
    return !met;
}
