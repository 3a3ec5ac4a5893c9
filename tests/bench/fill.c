/* Fills a daemon with runs of one shape, made from the recorded samples, and prints their ids.
 * Usage: tar -xzOf tests/data/h100.tar.gz | fill ENDPOINT SHAPE COUNT [FIRST_FRAME]
 *
 *     runs     COUNT short runs on several devices
 *     samples  one run of COUNT samples: frames, a command buffer, its passes, a probe, a clock
 *     series   one run of COUNT series on several threads, as a trace has */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/buffer.h"
#include "tests/bench/recorded.h"

/* A clock reading is worked out from the probe, which takes this long at the full clock. */
#define FULL_CLOCK_MHZ 1980.0
#define FULL_CLOCK_PROBE_NS 84000.0
#define CLOCK_STEP_MHZ 15.0

enum {
    PROBE = RECORDED_PASSES - 1,
    FRAME_SAMPLES = RECORDED_PASSES + 2,
    FRAMES_PER_READING = 16,
    SHORT_RUN_FRAMES = 120,
    WRITERS = 16, /* at once, so that they share commits */
    THREADS = 8,
    CHILDREN = 6,
    CALLS = 20, /* of each series in a trace */
};

struct order {
    const char *endpoint;
    struct recorded recorded;
    size_t count, first_frame;
};

static void record_frames(struct gear_run *run, const struct recorded *recorded, size_t first,
                          size_t count)
{
    gear_series passes[RECORDED_PASSES];
    gear_series buffer =
        gear_name(run, &(struct gear_series_options){.name = "main", .kind = GEAR_COMMAND_BUFFER});
    recorded_name(run, buffer, passes);
    int64_t origin_ns = recorded_at(recorded, first * RECORDED_PASSES).start_ns;
    for (size_t i = 0; i < count; i++) {
        size_t index = (first + i) * RECORDED_PASSES;
        int64_t frame = (int64_t)i, start_ns = recorded_at(recorded, index).start_ns - origin_ns;
        recorded_pace(run, i);
        for (size_t pass = 0; pass < RECORDED_PASSES; pass++) {
            struct recorded_span span = recorded_at(recorded, index + pass);
            gear_span(run, passes[pass], frame, span.start_ns - origin_ns, span.duration_ns);
        }
        struct recorded_span probe = recorded_at(recorded, index + PROBE);
        struct recorded_span next = recorded_at(recorded, index + RECORDED_PASSES);
        gear_span(run, buffer, frame, start_ns, probe.start_ns - origin_ns - start_ns);
        gear_frame(run, frame, start_ns, next.start_ns - origin_ns - start_ns);
        double mhz = FULL_CLOCK_MHZ * fmin(FULL_CLOCK_PROBE_NS / (double)probe.duration_ns, 1);
        if (i % FRAMES_PER_READING == 0)
            gear_state(run, GEAR_CLOCK_MHZ, start_ns, CLOCK_STEP_MHZ * round(mhz / CLOCK_STEP_MHZ));
    }
}

static void set_numbered(struct gear_run *run, const char *key, const char *format, size_t number)
{
    char text[48];
    snprintf(text, sizeof text, format, number);
    gear_set(run, key, text);
}

static struct gear_run *open_run(const struct order *order, const char *benchmark, size_t machine)
{
    struct gear_run *run = recorded_open(order->endpoint);
    gear_set(run, "benchmark", benchmark);
    gear_set(run, "gpu", "NVIDIA H100");
    set_numbered(run, "machine", "rig %zu", machine);
    printf("%s\n", gear_id(run));
    return run;
}

struct share {
    const struct order *order;
    size_t first;
    pthread_t thread;
};

static void *record_share(void *context)
{
    static const char *const BENCHMARKS[] = {"sponza", "sponza", "sponza", "bistro", "terrain"};
    const size_t machines = 8, runs_per_commit = 40;
    const struct share *share = context;
    const struct order *order = share->order;
    for (size_t i = share->first; i < order->count; i += WRITERS) {
        struct gear_run *run = open_run(order, BENCHMARKS[i % COUNT_OF(BENCHMARKS)], i % machines);
        gear_set(run, "branch", "main");
        set_numbered(run, "commit", "%07zx", i / runs_per_commit);
        record_frames(run, &order->recorded, order->first_frame + i * SHORT_RUN_FRAMES,
                      SHORT_RUN_FRAMES);
        recorded_close(run);
    }
    return NULL;
}

static void fill_runs(const struct order *order)
{
    struct share shares[WRITERS];
    for (size_t i = 0; i < WRITERS; i++) {
        shares[i] = (struct share){.order = order, .first = i};
        if (pthread_create(&shares[i].thread, NULL, record_share, &shares[i]) != 0)
            bench_fail("cannot start a thread");
    }
    for (size_t i = 0; i < WRITERS; i++)
        pthread_join(shares[i].thread, NULL);
}

static void fill_samples(const struct order *order)
{
    struct gear_run *run = open_run(order, "long", 0);
    record_frames(run, &order->recorded, order->first_frame,
                  (order->count + FRAME_SAMPLES - 1) / FRAME_SAMPLES);
    recorded_close(run);
}

/* The series form a tree on each thread. Each call takes a part of its parent's span. */
struct call {
    gear_series series;
    double offset, share; /* of the root's span */
};

static struct call name_call(struct gear_run *run, const struct call *calls, size_t index)
{
    char name[48], track[32];
    snprintf(name, sizeof name, "Renderer::Function%zu", index);
    snprintf(track, sizeof track, "thread %zu", index);
    struct gear_series_options options = {.name = name, .kind = GEAR_CPU, .track = track};
    if (index < THREADS)
        return (struct call){gear_name(run, &options), 0, 1};
    struct call parent = calls[(index - THREADS) / CHILDREN];
    options.parent = parent.series;
    options.track = NULL;
    double share = parent.share / CHILDREN, before = (double)((index - THREADS) % CHILDREN);
    return (struct call){gear_name(run, &options), parent.offset + before * share, 0.9 * share};
}

static void fill_series(const struct order *order)
{
    struct call *calls = calloc(order->count, sizeof *calls);
    if (!calls)
        bench_fail("out of memory");
    struct gear_run *run = open_run(order, "wide", 0);
    record_frames(run, &order->recorded, order->first_frame, CALLS);
    int64_t origin_ns =
        recorded_at(&order->recorded, order->first_frame * RECORDED_PASSES).start_ns;
    for (size_t i = 0; i < order->count; i++) {
        calls[i] = name_call(run, calls, i);
        recorded_pace(run, i);
        for (size_t frame = 0; frame < CALLS; frame++) {
            struct recorded_span root =
                recorded_at(&order->recorded, (order->first_frame + frame) * RECORDED_PASSES);
            double span_ns = (double)root.duration_ns;
            gear_span(run, calls[i].series, (int64_t)frame,
                      root.start_ns - origin_ns + (int64_t)(calls[i].offset * span_ns),
                      (int64_t)(calls[i].share * span_ns));
        }
    }
    recorded_close(run);
    free(calls);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*fill)(const struct order *);
    } SHAPES[] = {{"runs", fill_runs}, {"samples", fill_samples}, {"series", fill_series}};
    for (size_t i = 0; (argc == 4 || argc == 5) && i < COUNT_OF(SHAPES); i++) {
        if (strcmp(argv[2], SHAPES[i].name) != 0)
            continue;
        struct order order = {argv[1], recorded_read(), strtoul(argv[3], NULL, 10),
                              argc == 5 ? strtoul(argv[4], NULL, 10) : 0};
        SHAPES[i].fill(&order);
        free(order.recorded.spans);
        return 0;
    }
    bench_fail("it needs an endpoint; runs, samples or series; and how many");
}
