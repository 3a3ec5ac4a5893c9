#include "daemon/analysis/run.h"

#include <stdlib.h>

#include "daemon/analysis/bulk.h"

const char *run_status_name(enum run_status status)
{
    static const char *const NAMES[] = {"recording", "complete", "interrupted"};
    return NAMES[status];
}

size_t run_path(const struct run *run, size_t series, const char *names[MODEL_MAX_DEPTH])
{
    size_t depth = 0;
    for (size_t i = series; i != SERIES_NO_PARENT && depth < MODEL_MAX_DEPTH; depth++)
        i = run->series[i].parent;
    for (size_t i = series, level = depth; level > 0; i = run->series[i].parent)
        names[--level] = run->series[i].name;
    return depth;
}

size_t run_find_series(const struct run *run, int64_t row)
{
    size_t low = 0, high = run->series_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (run->series[middle].row < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low < run->series_count && run->series[low].row == row ? low : SERIES_NO_PARENT;
}

size_t run_samples(const struct run *run)
{
    size_t samples = 0;
    for (size_t i = 0; i < run->series_count; i++)
        samples += run->series[i].samples.count;
    return samples;
}

static void free_texts(char **texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(texts[i]);
    free(texts);
}

void run_head_free(struct run_head *head)
{
    for (size_t i = 0; i < FIELD_COUNT; i++)
        free(head->fields[i]);
    for (size_t i = 0; i < head->condition_count; i++) {
        free(head->conditions[i].name);
        free(head->conditions[i].value);
    }
    free(head->conditions);
    free_texts(head->tags, head->tag_count);
    *head = (struct run_head){0};
}

void series_free_samples(struct series *series)
{
    if (series->shares_frames)
        series->samples.frames = NULL;
    if (!series->is_packed)
        bulk_free_samples(&series->samples);
    series->samples = (struct samples){0};
    series->shares_frames = series->is_packed = false;
}

static void free_series(struct series *series)
{
    free(series->name);
    free(series->track);
    series_free_samples(series);
    for (size_t i = 0; i < series->use_count; i++)
        free(series->uses[i].shader);
    free(series->uses);
}

void run_free(struct run *run)
{
    run_head_free(&run->head);
    for (size_t i = 0; i < run->series_count; i++)
        free_series(&run->series[i]);
    free(run->series);
    bulk_free(run->counted_frames);
    bulk_free(run->packed_columns);
    bulk_free(run->readings);
    for (size_t i = 0; i < run->shader_count; i++) {
        free(run->shaders[i].name);
        free(run->shaders[i].language);
        free(run->shaders[i].source);
        free(run->shaders[i].hash);
    }
    free(run->shaders);
    free_texts(run->warnings, run->warning_count);
    *run = (struct run){0};
}
