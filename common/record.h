/* record: one item of a batch, as batcher.h writes it and batch.h reads it. Everything that it
 * points to is borrowed. A NULL text is written as "", and is never read back. Freestanding. */
#ifndef GEAR_RECORD_H
#define GEAR_RECORD_H
#include "common/model.h"
#include "common/wire.h"

struct field_record {
    const char *key, *value;
};

struct series_record {
    uint32_t number; /* from 1 */
    uint32_t parent; /* an earlier number, or 0 */
    enum kind kind;
    unsigned flags; /* enum series_flag */
    const char *track, *name;
};

struct shader_record {
    const char *name, *language, *hash, *source;
};

struct uses_record {
    uint32_t series;
    uint8_t arm;
    const char *shader;
};

struct samples_record {
    uint32_t series;
    struct samples columns;
};

struct record {
    enum record_type type;
    union {
        struct field_record field;
        int64_t origin_unix_ns; /* RECORD_CLOCK */
        struct series_record series;
        struct shader_record shader;
        struct uses_record uses;
        struct samples_record samples;
        struct reading reading;
        uint64_t lost;
        const char *warning;
        enum outcome outcome; /* RECORD_END */
        uint64_t attach_run;
    };
};

#endif
