#include "daemon/analysis/verdict/instruments.h"

#include <math.h>
#include <string.h>

#include "daemon/analysis/verdict/key.h"

enum {
    MOST_PROBES = 16, /* looked for in the other runs */
};

const struct series *instruments_find_probe(const struct run *run, const char *name)
{
    for (size_t i = 0; i < run->series_count; i++) {
        const struct series *series = &run->series[i];
        if (series->kind == KIND_PROBE && series->samples.count && strcmp(series->name, name) == 0)
            return series;
    }
    return NULL;
}

/* The first name of a probe that sorts after `previous`, or NULL. */
static const char *next_probe(const struct run *run, const char *previous)
{
    const char *next = NULL;
    for (size_t i = 0; i < run->series_count; i++) {
        const char *name = run->series[i].name;
        if (run->series[i].kind == KIND_PROBE && (!previous || strcmp(name, previous) > 0) &&
            (!next || strcmp(name, next) < 0))
            next = name;
    }
    return next;
}

struct instruments instruments_probes(const struct run *const *runs, size_t count)
{
    struct instruments shared = {0};
    const char *name = next_probe(runs[0], NULL);
    for (int tried = 0; name && tried < MOST_PROBES && shared.count < STATE_AXES; tried++) {
        size_t having = 0;
        while (having < count && instruments_find_probe(runs[having], name))
            having++;
        if (having == count)
            shared.probes[shared.count++] = name;
        name = next_probe(runs[0], name);
    }
    return shared;
}

static bool all_read(const struct run *const *runs, size_t count, enum state_field field)
{
    size_t having = 0;
    for (size_t i = 0; i < count; i++) {
        bool has = false;
        for (size_t k = 0; k < runs[i]->reading_count && !has; k++)
            has = runs[i]->readings[k].field == field && !isnan(runs[i]->readings[k].value);
        having += has;
    }
    return having == count;
}

struct instruments instruments_readings(const struct run *const *runs, size_t count)
{
    /* A level says less than the clock, and a memory clock alone says too little. */
    struct instruments shared = {0};
    if (all_read(runs, count, STATE_CLOCK_MHZ))
        shared.fields[shared.count++] = STATE_CLOCK_MHZ;
    else if (all_read(runs, count, STATE_LEVEL))
        shared.fields[shared.count++] = STATE_LEVEL;
    if (shared.count && all_read(runs, count, STATE_MEMORY_MHZ))
        shared.fields[shared.count++] = STATE_MEMORY_MHZ;
    return shared;
}

uint64_t instruments_key(const struct instruments *instruments)
{
    uint64_t key = KEY_START;
    for (size_t i = 0; i < instruments->count; i++) {
        key = instruments->probes[i] ? key_add_text(key, instruments->probes[i])
                                     : key_add_number(key, instruments->fields[i]);
    }
    return key;
}
