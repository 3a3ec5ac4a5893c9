/* What one span costs the thread that records it, beside a buffer behind a mutex.
 * Usage: tar -xzOf tests/data/h100.tar.gz | client ENDPOINT */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/units.h"
#include "tests/bench/recorded.h"

enum {
    TARGET_NS = 25,
    MOST_THREADS = 2,
    BURST_SPANS =
        100000, /* on each thread; the default buffer holds them all, so none is dropped */
    BURSTS = 41,
};

struct bench {
    struct recorded recorded;
    struct gear_run *run;
    gear_series series[RECORDED_PASSES];

    pthread_mutex_t peer_lock;
    struct recorded_span *peer_spans;
    size_t peer_count;
};

typedef void recorder(struct bench *bench, const struct recorded_span *spans);

static void record_with_library(struct bench *bench, const struct recorded_span *spans)
{
    for (const struct recorded_span *span = spans; span < spans + BURST_SPANS; span++)
        gear_span(bench->run, bench->series[span->pass], span->frame, span->start_ns,
                  span->duration_ns);
}

static void record_with_mutex(struct bench *bench, const struct recorded_span *spans)
{
    for (const struct recorded_span *span = spans; span < spans + BURST_SPANS; span++) {
        pthread_mutex_lock(&bench->peer_lock);
        bench->peer_spans[bench->peer_count++] = *span;
        pthread_mutex_unlock(&bench->peer_lock);
    }
}

struct worker {
    pthread_t thread;
    struct bench *bench;
    recorder *record;
    const struct recorded_span *spans;
    atomic_size_t *not_ready;
    int64_t cpu_ns;
};

static int64_t cpu_ns(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * NS_PER_S + time.tv_nsec;
}

static void *work(void *context)
{
    struct worker *worker = context;
    atomic_fetch_sub(worker->not_ready, 1);
    while (atomic_load(worker->not_ready) > 0)
        continue;
    int64_t began_ns = cpu_ns(CLOCK_THREAD_CPUTIME_ID);
    worker->record(worker->bench, worker->spans);
    worker->cpu_ns = cpu_ns(CLOCK_THREAD_CPUTIME_ID) - began_ns;
    return NULL;
}

static double time_burst(struct bench *bench, recorder *record, size_t threads)
{
    struct worker workers[MOST_THREADS];
    atomic_size_t not_ready = threads;
    for (size_t i = 0; i < threads; i++) {
        workers[i] = (struct worker){.bench = bench, .record = record, .not_ready = &not_ready};
        workers[i].spans = bench->recorded.spans + i * BURST_SPANS;
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            bench_fail("cannot start a thread");
    }
    int64_t total_ns = 0;
    for (size_t i = 0; i < threads; i++) {
        pthread_join(workers[i].thread, NULL);
        total_ns += workers[i].cpu_ns;
    }
    bench->peer_count = 0;
    if (!gear_flush(bench->run, 60000))
        bench_fail("the spans were not stored");
    return (double)total_ns / (double)(threads * BURST_SPANS);
}

static int ascending(const void *one, const void *other)
{
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

static double median_ns(struct bench *bench, recorder *record, size_t threads)
{
    double times_ns[BURSTS];
    for (size_t i = 0; i < BURSTS; i++)
        times_ns[i] = time_burst(bench, record, threads);
    qsort(times_ns, BURSTS, sizeof *times_ns, ascending);
    return times_ns[BURSTS / 2];
}

static bool report(struct bench *bench, size_t threads)
{
    int64_t began_ns = cpu_ns(CLOCK_PROCESS_CPUTIME_ID);
    double span_ns = median_ns(bench, record_with_library, threads);
    double whole_ns = (double)(cpu_ns(CLOCK_PROCESS_CPUTIME_ID) - began_ns) /
                      (double)(threads * BURSTS * BURST_SPANS);
    double peer_ns = median_ns(bench, record_with_mutex, threads);
    printf("A span, %zu thread%s %5.1f ns (at most %d: %s); behind a mutex %.1f ns; "
           "with packing and writing %.1f ns\n",
           threads, threads == 1 ? ": " : "s:", span_ns, TARGET_NS,
           span_ns <= TARGET_NS ? "met" : "MISSED", peer_ns, whole_ns);
    return span_ns <= TARGET_NS;
}

int main(int argc, char **argv)
{
    struct bench bench = {.recorded = recorded_read(), .peer_lock = PTHREAD_MUTEX_INITIALIZER};
    size_t most_spans = (size_t)MOST_THREADS * BURST_SPANS;
    bench.peer_spans = calloc(most_spans, sizeof *bench.peer_spans);
    if (argc != 2 || !bench.peer_spans || bench.recorded.count < most_spans)
        bench_fail("it needs an endpoint, memory, and all the recorded runs on stdin");
    bench.run = gear_open(&(struct gear_options){.endpoint = argv[1], .clock = recorded_clock});
    recorded_name(bench.run, 0, bench.series);

    bool met = true;
    for (size_t threads = 1; threads <= MOST_THREADS; threads++)
        met &= report(&bench, threads);

    struct gear_stats stats;
    if (!gear_close(bench.run, &stats))
        bench_fail(stats.error);
    free(bench.peer_spans);
    free(bench.recorded.spans);
    return !met;
}
