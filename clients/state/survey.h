/* survey: finds this machine's samplers, says why the others are absent, and picks the one that
 * describes a program's GPU. One thread at a time. */
#ifndef GEAR_SURVEY_H
#define GEAR_SURVEY_H
#include "clients/state/sampler.h"
#include "common/error.h"

enum {
    SURVEY_MAX_SAMPLERS = 32,
    SURVEY_MAX_ABSENCES = 16,
};

struct absence {
    const char *name; /* as in struct sampler */
    char gpu[128];    /* a GPU that is here but cannot be read; "" if there is simply none */
    char reason[256];
    char remedy[256]; /* or "" */
};

struct survey {
    struct sampler samplers[SURVEY_MAX_SAMPLERS];
    size_t sampler_count;
    struct absence absences[SURVEY_MAX_ABSENCES];
    size_t absence_count;
};

struct survey_options {
    const char *sysfs;        /* SAMEGEAR_SYSFS, else /sys */
    const char *nvml;         /* SAMEGEAR_NVML, else libnvidia-ml.so.1 */
    const char *amdgpu_names; /* libdrm's list of products: /usr/share/libdrm/amdgpu.ids */
};

/* `options` may be NULL. Gives NULL only when out of memory. */
struct survey *survey_open(const struct survey_options *options);
void survey_close(struct survey *survey); /* accepts NULL */

/* The sampler of the whole machine (thermal state and Low Power Mode), or NULL. */
const struct sampler *survey_machine(const struct survey *survey);

/* What is known of the GPU that a program uses. Each may be NULL. */
struct gpu_clues {
    const char *chosen;   /* by the user, with --sampler: an id, an address or part of a name */
    const char *reported; /* by the program or its hook; used only if nothing was chosen */
    const char *address;  /* on the PCI bus, as the hook reports it; likewise */
};

/* Another GPU's readings would give wrong verdicts, so this fails unless exactly one fits. The
 * error's kind is ERROR_NOT_FOUND if nothing was chosen and no GPU here can be read, and otherwise
 * ERROR_INPUT, with a message that lists the choices. */
bool survey_pick(const struct survey *survey, struct gpu_clues clues, const struct sampler **out,
                 struct error *err);

#endif
