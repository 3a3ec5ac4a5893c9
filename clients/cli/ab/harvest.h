/* harvest: finds what a command reported in its turn. In this order, that is a file that it wrote,
 * samples that it sent to the run that was made for it, or a run that it stored by itself. */
#ifndef GEAR_HARVEST_H
#define GEAR_HARVEST_H
#include "clients/cli/ab/turn.h"

struct harvest {
    const struct turn *turn;
    struct run_settings *settings; /* for the file; they may grow */
    const char *output_path;
};

/* *run is the run that was made for the command. If another takes its place, it is discarded. */
bool harvest_gather(const struct harvest *harvest, uint64_t *run, struct error *err);

#endif
