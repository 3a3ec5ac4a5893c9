/* instruments: what state is measured with. States are comparable only under equal instruments. */
#ifndef GEAR_INSTRUMENTS_H
#define GEAR_INSTRUMENTS_H
#include "daemon/analysis/run.h"
#include "daemon/analysis/verdict/state.h"

struct instruments {
    size_t count;
    const char *probes[STATE_AXES];      /* their names, in order; all NULL for readings */
    enum state_field fields[STATE_AXES]; /* for readings */
};

/* The probes, or else the clock and level readings, that every one of the runs has. */
struct instruments instruments_probes(const struct run *const *runs, size_t count);
struct instruments instruments_readings(const struct run *const *runs, size_t count);

uint64_t instruments_key(const struct instruments *instruments);

/* The probe of this name, or NULL. */
const struct series *instruments_find_probe(const struct run *run, const char *name);

#endif
