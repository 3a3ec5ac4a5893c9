#include "clients/overlay/core/stage.h"

void stage_add(struct stage *stage, uint32_t series, struct staged_sample sample)
{
    uint16_t place = ++stage->count;
    sample.next = 0;
    stage->samples[place] = sample;
    if (stage->first[series])
        stage->samples[stage->last[series]].next = place;
    else
        stage->first[series] = place;
    stage->last[series] = place;
}

struct samples stage_columns(struct stage *stage, uint32_t series)
{
    struct samples columns = {.durations_ns = stage->durations_ns, .frames = stage->frames};
    for (uint16_t place = stage->first[series]; place; place = stage->samples[place].next) {
        const struct staged_sample *sample = &stage->samples[place];
        size_t row = columns.count++;
        stage->durations_ns[row] = sample->duration_ns;
        stage->starts_ns[row] = sample->start_ns;
        stage->frames[row] = sample->frame;
        stage->arms[row] = sample->arm == 1;
        if (sample->start_ns != TIME_UNKNOWN)
            columns.starts_ns = stage->starts_ns;
        if (sample->arm >= 0)
            columns.arms = stage->arms;
    }
    return columns;
}

void stage_clear(struct stage *stage)
{
    stage->count = 0;
    __builtin_memset(stage->first, 0, sizeof stage->first);
}
