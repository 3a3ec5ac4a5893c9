/* Records spans through the library as fast as they are stored. Prints the run's id, and the
 * nanoseconds from the first span until the last was acknowledged.
 * Usage: tar -xzOf tests/data/h100.tar.gz | replay ENDPOINT SPANS */
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/recorded.h"

enum {
    BUFFER_BYTES = 64 << 20,
    /* Less than that buffer holds, so that nothing is dropped. */
    MOST_UNSTORED = 1000000,
    CHECK_EVERY = 16384,
    PATIENCE_MS = 120000,
};

static void wait_for_room(struct gear_run *run)
{
    struct gear_stats stats;
    for (int waited_ms = 0; waited_ms < PATIENCE_MS; waited_ms++) {
        gear_read_stats(run, &stats);
        if (stats.lost > 0)
            bench_fail(stats.error);
        if (stats.recorded - stats.stored < MOST_UNSTORED)
            return;
        poll(NULL, 0, 1);
    }
    bench_fail("the daemon stopped storing");
}

int main(int argc, char **argv)
{
    if (argc != 3)
        bench_fail("it needs an endpoint and a number of spans");
    struct recorded recorded = recorded_read();
    struct gear_run *run = gear_open(&(struct gear_options){
        .endpoint = argv[1],
        .clock = recorded_clock,
        .buffer_bytes = BUFFER_BYTES,
        .close_timeout_ms = PATIENCE_MS,
    });
    gear_series series[RECORDED_PASSES];
    recorded_name(run, series);
    printf("%s ", gear_id(run));

    int64_t began_ns = gear_now();
    for (size_t i = 0, count = strtoul(argv[2], NULL, 10); i < count; i++) {
        if (i % CHECK_EVERY == 0)
            wait_for_room(run);
        struct recorded_span span = recorded_at(&recorded, i);
        gear_span(run, series[span.pass], span.frame, span.start_ns, span.duration_ns);
    }
    struct gear_stats stats;
    if (!gear_close(run, &stats))
        bench_fail(stats.error);
    printf("%" PRId64 "\n", gear_now() - began_ns);
    free(recorded.spans);
    return 0;
}
