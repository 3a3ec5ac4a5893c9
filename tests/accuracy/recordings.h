/* recordings: the GPU runs of tests/data, and new runs made from them. Failures end the program. */
#ifndef GEAR_TESTS_RECORDINGS_H
#define GEAR_TESTS_RECORDINGS_H
#include "daemon/analysis/run.h"

enum {
    RECORDED_PASSES = 4, /* lighting, blur, ssao and tonemap */
    RECORDING_MAX_FRAMES = 2000,
};

struct recording {
    char load[16];
    int lighting; /* its work, in thousandths */
    size_t count;
    struct recorded_frame {
        int64_t start_ns, pass_ns[RECORDED_PASSES], probe_ns, mhz;
    } frames[RECORDING_MAX_FRAMES];
};

/* False for a run that is interleaved, long, or has a changed blur. */
bool recording_read(const char *path, struct recording *out);

enum gauging {
    GAUGING_PROBE, /* in one frame out of four */
    GAUGING_CLOCK,
    GAUGING_NONE,
};

/* A run of a random half or more of its frames, with each pass's cost times its factor. */
struct run recording_replay(const struct recording *recording, const double *factors,
                            enum gauging gauging, uint64_t *seed);

double random_share(uint64_t *seed); /* from 0 up to 1 */
void *allocated(void *memory);       /* ends the program on NULL */

#endif
