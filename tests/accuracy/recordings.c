#include "tests/accuracy/recordings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SKIPPED_FRAMES = 30, /* every recording opens at full clock */
    MOST_COLUMNS = 16,
};

static const char *const NAMES[] = {"lighting", "blur", "ssao", "tonemap", "probe", "t_ns", "mhz"};

void *allocated(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

double random_share(uint64_t *seed)
{
    uint64_t bits = *seed += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return ldexp((double)((bits ^ bits >> 31) >> 11), -53);
}

static void find_columns(char *heading, size_t *columns)
{
    char *rest, *name = strtok_r(heading, ",\r\n", &rest);
    for (size_t column = 0; name && column < MOST_COLUMNS; column++) {
        for (size_t i = 0; i < COUNT_OF(NAMES); i++)
            columns[i] = strcmp(name, NAMES[i]) == 0 ? column : columns[i];
        name = strtok_r(NULL, ",\r\n", &rest);
    }
}

static struct recorded_frame read_frame(char *line, const size_t *at)
{
    int64_t cells[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < MOST_COLUMNS && *line; i++, line += *line != '\0')
        cells[i] = strtoll(line, &line, 10);
    return (struct recorded_frame){cells[at[5]],
                                   {cells[at[0]], cells[at[1]], cells[at[2]], cells[at[3]]},
                                   cells[at[4]],
                                   cells[at[6]]};
}

bool recording_read(const char *path, struct recording *out)
{
    const char *load = (const char *)allocated(strrchr(path, '/')) + strlen("/000_");
    char line[256], *rest;
    snprintf(out->load, sizeof out->load, "%.*s", (int)strcspn(load, "_"), load);
    out->lighting = (int)strtol(load + strlen(out->load) + 1, &rest, 10);
    out->count = 0;
    if (strcmp(rest, "_1000_0.csv") != 0)
        return false;

    FILE *file = allocated(fopen(path, "r"));
    size_t columns[COUNT_OF(NAMES)] = {0};
    find_columns(allocated(fgets(line, sizeof line, file)), columns);
    for (size_t i = 0; out->count < RECORDING_MAX_FRAMES && fgets(line, sizeof line, file); i++) {
        if (i >= SKIPPED_FRAMES)
            out->frames[out->count++] = read_frame(line, columns);
    }
    fclose(file);
    return out->count < RECORDING_MAX_FRAMES;
}

static void add_series(struct run *run, size_t frames)
{
    size_t index = run->series_count++;
    run->series[index] = (struct series){
        .row = (int64_t)index + 1,
        .name = allocated(strdup(NAMES[index])),
        .track = allocated(strdup("")),
        .kind = index == RECORDED_PASSES ? KIND_PROBE : KIND_PASS,
        .parent = SERIES_NO_PARENT,
        .samples = {.durations_ns = allocated(calloc(frames, sizeof(int64_t))),
                    .starts_ns = allocated(calloc(frames, sizeof(int64_t))),
                    .frames = allocated(calloc(frames, sizeof(int64_t)))},
    };
}

static void add_sample(struct series *series, size_t frame, int64_t *now_ns, int64_t ns)
{
    size_t i = series->samples.count++;
    series->samples.frames[i] = (int64_t)frame;
    series->samples.starts_ns[i] = *now_ns;
    series->samples.durations_ns[i] = ns;
    *now_ns += ns;
}

static void add_reading(struct run *run, int64_t now_ns, double mhz)
{
    if (run->reading_count > 0 && run->readings[run->reading_count - 1].value == mhz)
        return;
    struct reading *reading = allocated(ARRAY_PUSH(run->readings, run->reading_count));
    *reading = (struct reading){now_ns, TIME_UNKNOWN, mhz, STATE_CLOCK_MHZ};
}

struct run recording_replay(const struct recording *recording, const double *factors,
                            enum gauging gauging, uint64_t *seed)
{
    size_t count = (size_t)((double)recording->count * (1 + random_share(seed)) / 2);
    const struct recorded_frame *frames =
        recording->frames + (size_t)((double)(recording->count - count) * random_share(seed));
    struct run run = {.series = allocated(calloc(RECORDED_PASSES + 1, sizeof *run.series))};
    while (run.series_count < (size_t)RECORDED_PASSES + (gauging == GAUGING_PROBE))
        add_series(&run, count + 1);
    for (size_t i = 0; i < count; i++) {
        int64_t now_ns = frames[i].start_ns - frames[0].start_ns;
        if (gauging == GAUGING_CLOCK)
            add_reading(&run, now_ns, (double)frames[i].mhz);
        for (size_t pass = 0; pass < RECORDED_PASSES; pass++)
            add_sample(&run.series[pass], i, &now_ns,
                       llround((double)frames[i].pass_ns[pass] * factors[pass]));
        if (gauging == GAUGING_PROBE && random_share(seed) < 0.25)
            add_sample(&run.series[RECORDED_PASSES], i, &now_ns, frames[i].probe_ns);
    }
    return run;
}
