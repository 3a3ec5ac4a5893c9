/* stage: holds samples as they come, and gives them back as columns, one series at a time. */
#ifndef GEAR_OVERLAY_STAGE_H
#define GEAR_OVERLAY_STAGE_H
#include "clients/overlay/core/core.h"

enum {
    STAGE_SAMPLES = 4096
};

struct staged_sample {
    int64_t duration_ns, start_ns, frame;
    int8_t arm;    /* or -1 */
    uint16_t next; /* of its series */
};

/* Zero is empty. Places in `samples` count from 1, so that 0 ends a list. */
struct stage {
    uint16_t count;
    uint16_t first[CORE_MAX_SERIES + 1], last[CORE_MAX_SERIES + 1];
    struct staged_sample samples[STAGE_SAMPLES + 1];
    int64_t durations_ns[STAGE_SAMPLES], starts_ns[STAGE_SAMPLES], frames[STAGE_SAMPLES];
    uint8_t arms[STAGE_SAMPLES];
};

/* There must be room. */
void stage_add(struct stage *stage, uint32_t series, struct staged_sample sample);

/* One series' samples, which hold until the next call. Columns that none has are left out. */
struct samples stage_columns(struct stage *stage, uint32_t series);

void stage_clear(struct stage *stage);

#endif
