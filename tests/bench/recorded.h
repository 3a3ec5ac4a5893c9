/* recorded: the passes of tests/data/h100.tar.gz as one endless replay, for benchmarks. */
#ifndef GEAR_BENCH_RECORDED_H
#define GEAR_BENCH_RECORDED_H
#include <samegear.h>

enum {
    RECORDED_PASSES = 5, /* the last is the probe */
    RECORDED_PACE_SPANS = 16384,
};

struct recorded_span {
    int64_t frame, start_ns, duration_ns;
    unsigned pass;
};

struct recorded {
    struct recorded_span *spans; /* frame after frame, each with its passes in order */
    size_t count;
    int64_t frames, length_ns;
};

/* Reads the archive's CSV files from stdin, joined end to end. It exits if they are too short to
 * repeat without flattering a compressor. */
struct recorded recorded_read(void);

const char *recorded_pass_name(size_t pass);

/* Names the passes. All but the probe are nested in `parent`, which may be 0. */
void recorded_name(struct gear_run *run, gear_series parent, gear_series out[RECORDED_PASSES]);

/* The span at any place in the replay. Frames and times keep rising from lap to lap. */
static inline struct recorded_span recorded_at(const struct recorded *recorded, size_t index)
{
    struct recorded_span span = recorded->spans[index % recorded->count];
    int64_t lap = (int64_t)(index / recorded->count);
    span.frame += lap * recorded->frames;
    span.start_ns += lap * recorded->length_ns;
    return span;
}

/* The recorded times count from the run's start. */
int64_t recorded_clock(void);

/* A run that loses nothing, however fast it is recorded, if each span's number is first given to
 * recorded_pace. These exit if the daemon does not store it all. */
struct gear_run *recorded_open(const char *endpoint);
void recorded_close(struct gear_run *run);
void recorded_wait_for_room(struct gear_run *run);

static inline void recorded_pace(struct gear_run *run, size_t span)
{
    if (span % RECORDED_PACE_SPANS == 0)
        recorded_wait_for_room(run);
}

_Noreturn void bench_fail(const char *why);

#endif
