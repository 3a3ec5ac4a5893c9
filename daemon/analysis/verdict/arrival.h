/* arrival: how much of a run that is still recording has come in. A GPU's readings arrive frames
 * after the CPU's, and series by series. Work that is not in yet would pass for a saving. */
#ifndef GEAR_ARRIVAL_H
#define GEAR_ARRIVAL_H
#include "daemon/analysis/verdict/reel.h"

/* How many of the reel's first frames have the readings of every series that runs regularly. */
size_t arrival_whole_frames(const struct reel *reel);

#endif
