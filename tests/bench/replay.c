/* Records spans through the library as fast as they are stored. Prints the run's id, and the
 * nanoseconds from the first span until the last was acknowledged.
 * Usage: tar -xzOf tests/data/h100.tar.gz | replay ENDPOINT SPANS */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/recorded.h"

int main(int argc, char **argv)
{
    if (argc != 3)
        bench_fail("it needs an endpoint and a number of spans");
    struct recorded recorded = recorded_read();
    struct gear_run *run = recorded_open(argv[1]);
    gear_series series[RECORDED_PASSES];
    recorded_name(run, 0, series);
    printf("%s ", gear_id(run));

    int64_t began_ns = gear_now();
    for (size_t i = 0, count = strtoul(argv[2], NULL, 10); i < count; i++) {
        recorded_pace(run, i);
        struct recorded_span span = recorded_at(&recorded, i);
        gear_span(run, series[span.pass], span.frame, span.start_ns, span.duration_ns);
    }
    recorded_close(run);
    printf("%" PRId64 "\n", gear_now() - began_ns);
    free(recorded.spans);
    return 0;
}
