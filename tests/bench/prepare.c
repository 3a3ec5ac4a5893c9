/* Writes the recorded samples to stdout in the form that a server takes, so that a benchmark can
 * time the server without the producer. FRAMES is the size of each piece.
 *
 *     batches  wire batches, for tests/bench/send; a piece is a batch
 *     run      a run file, which has no pieces
 *     lines    VictoriaMetrics' JSON lines; a piece is a line for each pass
 *
 * Usage: tar -xzOf tests/data/h100.tar.gz | prepare batches|run|lines SPANS FRAMES */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/batcher.h"
#include "common/samples.h"
#include "common/system.h"
#include "common/units.h"
#include "tests/bench/recorded.h"

struct order {
    struct recorded recorded;
    size_t frames, piece_frames;
    struct samples piece;
};

static void load_piece(struct order *order, size_t pass, size_t first_frame)
{
    struct samples *piece = &order->piece;
    size_t left = order->frames - first_frame;
    piece->count = left < order->piece_frames ? left : order->piece_frames;
    for (size_t i = 0; i < piece->count; i++) {
        struct recorded_span span =
            recorded_at(&order->recorded, (first_frame + i) * RECORDED_PASSES + pass);
        piece->durations_ns[i] = span.duration_ns;
        piece->starts_ns[i] = span.start_ns;
        piece->frames[i] = span.frame;
    }
}

static bool write_batch(void *unused, const uint8_t *batch, size_t size)
{
    (void)unused;
    return fwrite(batch, size, 1, stdout) == 1;
}

static void add(struct batcher *batcher, struct record record)
{
    if (!batcher_add(batcher, &record))
        bench_fail("cannot write a batch");
}

static void write_batches(struct order *order)
{
    struct batcher batcher = {.memory = malloc(WIRE_MAX_MESSAGE_BYTES),
                              .run = system_random_id(),
                              .writer = system_random_id(),
                              .sink = write_batch};
    if (!batcher.memory)
        bench_fail("out of memory");
    for (uint32_t pass = 0; pass < RECORDED_PASSES; pass++) {
        struct series_record series = {
            .number = pass + 1, .kind = KIND_PASS, .name = recorded_pass_name(pass)};
        add(&batcher, (struct record){.type = RECORD_SERIES, .series = series});
    }
    for (size_t frame = 0; frame < order->frames; frame += order->piece_frames) {
        batcher_flush(&batcher);
        for (uint32_t pass = 0; pass < RECORDED_PASSES; pass++) {
            load_piece(order, pass, frame);
            add(&batcher,
                (struct record){.type = RECORD_SAMPLES, .samples = {pass + 1, order->piece}});
        }
    }
    add(&batcher, (struct record){.type = RECORD_END, .outcome = OUTCOME_COMPLETE});
    batcher_flush(&batcher);
    free(batcher.memory);
}

static void print_column(const char *key, const int64_t *values, size_t count)
{
    printf(",\"%s\":[", key);
    for (size_t i = 0; i < count; i++)
        printf(i ? ",%" PRId64 : "%" PRId64, values[i]);
    putchar(']');
}

static void write_run(struct order *order)
{
    fputs("{\"unit\":\"ns\",\"series\":[", stdout);
    for (size_t pass = 0; pass < RECORDED_PASSES; pass++) {
        load_piece(order, pass, 0);
        printf("%s{\"name\":\"%s\"", pass ? "," : "", recorded_pass_name(pass));
        print_column("durations", order->piece.durations_ns, order->piece.count);
        print_column("starts", order->piece.starts_ns, order->piece.count);
        print_column("frames", order->piece.frames, order->piece.count);
        putchar('}');
    }
    puts("]}");
}

/* Its times are milliseconds since 1970, and it drops those that lie far in the future. */
static void write_lines(struct order *order)
{
    int64_t length_ns = recorded_at(&order->recorded, order->frames * RECORDED_PASSES).start_ns;
    int64_t origin_ns = time(NULL) * NS_PER_S - length_ns;
    struct samples *piece = &order->piece;
    for (size_t frame = 0; frame < order->frames; frame += order->piece_frames) {
        for (size_t pass = 0; pass < RECORDED_PASSES; pass++) {
            load_piece(order, pass, frame);
            for (size_t i = 0; i < piece->count; i++)
                piece->starts_ns[i] = (origin_ns + piece->starts_ns[i]) / NS_PER_MS;
            printf("{\"metric\":{\"__name__\":\"duration_ns\",\"pass\":\"%s\"}",
                   recorded_pass_name(pass));
            print_column("values", piece->durations_ns, piece->count);
            print_column("timestamps", piece->starts_ns, piece->count);
            puts("}");
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        bench_fail("it needs a form, a number of spans, and the frames in a piece");
    struct order order = {.recorded = recorded_read(),
                          .frames = strtoul(argv[2], NULL, 10) / RECORDED_PASSES};
    bool is_run = strcmp(argv[1], "run") == 0;
    order.piece_frames = is_run ? order.frames : strtoul(argv[3], NULL, 10);
    struct error err;
    if (order.piece_frames == 0)
        bench_fail("a piece needs at least one frame");
    if (!samples_new(order.piece_frames, COLUMN_STARTS | COLUMN_FRAMES, &order.piece, &err))
        bench_fail(err.message);

    if (is_run)
        write_run(&order);
    else if (strcmp(argv[1], "lines") == 0)
        write_lines(&order);
    else if (strcmp(argv[1], "batches") == 0)
        write_batches(&order);
    else
        bench_fail("the forms are batches, run and lines");
    samples_free(&order.piece);
    free(order.recorded.spans);
    if (fflush(stdout) != 0 || ferror(stdout))
        bench_fail("cannot write");
    return 0;
}
