#include "tests/bench/recorded.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/buffer.h"
#include "common/wire.h"

enum {
    FRAME_COLUMN = 0,
    TIME_COLUMN = 1,
    FIRST_PASS_COLUMN = 3,
    COLUMNS = FIRST_PASS_COLUMN + RECORDED_PASSES,
};

enum {
    BUFFER_BYTES = 64 << 20,
    /* Less than that buffer holds, so that nothing is dropped. */
    MOST_UNSTORED = 1000000,
    PATIENCE_MS = 120000,
};

void bench_fail(const char *why)
{
    fprintf(stderr, "the benchmark failed: %s\n", why);
    _Exit(2);
}

static bool parse_row(const char *line, int64_t cells[COLUMNS])
{
    for (size_t i = 0; i < COLUMNS; i++) {
        char *end;
        cells[i] = strtoll(line, &end, 10);
        if (end == line || *end != ',')
            return false;
        line = end + 1;
    }
    return true;
}

static void add_frame(struct recorded *recorded, int64_t start_ns, const int64_t *durations_ns)
{
    for (unsigned pass = 0; pass < RECORDED_PASSES; pass++) {
        struct recorded_span *span = ARRAY_PUSH(recorded->spans, recorded->count);
        if (!span)
            bench_fail("out of memory");
        *span = (struct recorded_span){recorded->frames, start_ns, durations_ns[pass], pass};
        start_ns += durations_ns[pass];
    }
    recorded->frames++;
    recorded->length_ns = start_ns;
}

struct recorded recorded_read(void)
{
    struct recorded recorded = {0};
    int64_t cells[COLUMNS], file_start_ns = 0;
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        if (!parse_row(line, cells))
            continue;
        if (cells[FRAME_COLUMN] == 0)
            file_start_ns = recorded.length_ns;
        add_frame(&recorded, file_start_ns + cells[TIME_COLUMN], cells + FIRST_PASS_COLUMN);
    }
    if (recorded.frames <= WIRE_MAX_RECORD_SAMPLES)
        bench_fail("too few frames on stdin; pipe in `tar -xzOf tests/data/h100.tar.gz`");
    return recorded;
}

static const struct gear_series_options PASSES[RECORDED_PASSES] = {
    {.name = "lighting"},
    {.name = "blur"},
    {.name = "ssao"},
    {.name = "tonemap"},
    {.name = "probe", .kind = GEAR_PROBE},
};

const char *recorded_pass_name(size_t pass)
{
    return PASSES[pass].name;
}

void recorded_name(struct gear_run *run, gear_series parent, gear_series out[RECORDED_PASSES])
{
    for (size_t i = 0; i < RECORDED_PASSES; i++) {
        struct gear_series_options options = PASSES[i];
        options.parent = options.kind == GEAR_PROBE ? 0 : parent;
        out[i] = gear_name(run, &options);
    }
}

int64_t recorded_clock(void)
{
    return 0;
}

struct gear_run *recorded_open(const char *endpoint)
{
    return gear_open(&(struct gear_options){
        .endpoint = endpoint,
        .clock = recorded_clock,
        .buffer_bytes = BUFFER_BYTES,
        .close_timeout_ms = PATIENCE_MS,
    });
}

void recorded_wait_for_room(struct gear_run *run)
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

void recorded_close(struct gear_run *run)
{
    struct gear_stats stats;
    if (!gear_close(run, &stats))
        bench_fail(stats.error);
}
