/* fake: a stand-in for NVIDIA's library. A test sets its exported `fake_nvml`. Like the real one
 * it answers nothing before nvmlInit_v2 or after the last nvmlShutdown.
 * With FAKE_NVML_RIVAL=PID it starts with one GPU, half of whose time goes to that process and half
 * to the one that loaded it. */
#ifndef GEAR_TEST_FAKE_NVML_H
#define GEAR_TEST_FAKE_NVML_H

#include <stdbool.h>

#define FAKE_UNSUPPORTED (~0u) /* as a reading */

struct fake_process {
    unsigned pid; /* 0 ends a list */
    bool computes, draws;
    unsigned percent;
};

struct fake_gpu {
    const char *name, *uuid;
    unsigned bus, mhz, memory_mhz, celsius, milliwatts, reasons;
    int status; /* of every call, where it is not 0 */
};

struct fake_nvml {
    int init_status, starts; /* starts: those not yet shut down */
    unsigned count;
    struct fake_gpu gpus[3];
    struct fake_process processes[5]; /* on every GPU */
    int drawing_status;
    unsigned long long unix_us; /* of the last sample of usage; 0 is now */
};

#endif
