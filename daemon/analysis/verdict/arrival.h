/* arrival: how much of a run has come in. A GPU's readings arrive frames after the CPU's, and
 * series by series. Work that is not in yet, or was cut off, would pass for a saving. */
#ifndef GEAR_ARRIVAL_H
#define GEAR_ARRIVAL_H
#include "daemon/analysis/verdict/reel.h"

enum {
    FRAMES_IN_FLIGHT = 8, /* timings arrive late, so a recording's ends may lack this many */
};

/* How many of the reel's first frames have the readings of every series that runs regularly. */
size_t arrival_whole_frames(const struct reel *reel);

/* The same for a run that may have been cut off, as by a signal. Work can also really stop, so this
 * leaves out only a few frames, and only for GPU work that ran in every frame until then. */
size_t arrival_uncut_frames(const struct reel *reel);

#endif
