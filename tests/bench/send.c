/* Sends a file of one writer's batches as fast as they are stored. Prints the run's id, and the
 * nanoseconds from reading the first batch until the last was acknowledged.
 * Usage: send ENDPOINT FILE */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/batch.h"
#include "common/link.h"
#include "common/system.h"
#include "tests/bench/recorded.h"

static bool read_batch(FILE *file, uint8_t *batch, struct wire_header *header)
{
    struct error err;
    if (fread(batch, WIRE_HEADER_BYTES, 1, file) != 1)
        return false;
    if (!batch_header(batch, WIRE_HEADER_BYTES, header, &err))
        bench_fail(err.message);
    if (fread(batch + WIRE_HEADER_BYTES, header->size - WIRE_HEADER_BYTES, 1, file) != 1)
        bench_fail("a batch is cut short");
    return true;
}

int main(int argc, char **argv)
{
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    uint8_t *batch = malloc(WIRE_MAX_MESSAGE_BYTES);
    if (!file || !batch)
        bench_fail("it needs an endpoint and a file of batches");
    struct link *link;
    struct error err;
    if (!link_open(&(struct link_options){.endpoint = argv[1]}, &link, &err))
        bench_fail(err.message);

    struct wire_header header = {0};
    int64_t began_ns = system_monotonic_ns();
    while (read_batch(file, batch, &header)) {
        if (!link_push(link, batch, header.size, &err))
            bench_fail(err.message);
    }
    if (!link_drain(link, &err))
        bench_fail(err.message);
    printf("%s %" PRId64 "\n", wire_id_text(header.run).text, system_monotonic_ns() - began_ns);
    link_close(link);
    free(batch);
    fclose(file);
    return 0;
}
