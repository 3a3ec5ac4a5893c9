/* sampling: records the GPU's state beside a program or a page, as one more writer of its run.
 * Main thread only. */
#ifndef GEAR_SAMPLING_H
#define GEAR_SAMPLING_H
#include "clients/cli/run_settings.h"

struct sampling_choice {
    const char *sampler; /* a sampler's id, "none", or NULL for that of the program's GPU */
    const char *gpu;     /* its name, if the user gave one */
    bool machine_only;   /* the work is not on a GPU, so read none unless `sampler` names it */
    bool locked;         /* the user holds the GPU at `level` */
    double level;
    bool sharing_declared; /* the user has said whether the GPU is shared, so do not look */
};

/* From --sampler, --locked and the run's fields, which must outlive *out. */
bool sampling_choose(const struct arguments *arguments, const struct run_settings *settings,
                     struct sampling_choice *out, struct error *err);

struct sampling_options {
    struct sampling_choice choice;
    const char *endpoint;
    uint64_t run;
    const char *title;                   /* the run's, unless it is given another; may be NULL */
    const struct run_settings *settings; /* may be NULL */
};

struct sampling;

/* Returns once the run exists at the endpoint, so what the program says later outranks us. The
 * endpoint is borrowed until sampling_close. */
bool sampling_open(const struct sampling_options *options, struct sampling **out,
                   struct error *err);

/* Tells equal GPUs apart. Give it before sampling_learn_gpu; the first one holds. */
void sampling_learn_address(struct sampling *sampling, const char *pci_address);

/* The program's GPU has become known. If another was being read, its readings end here. */
void sampling_learn_gpu(struct sampling *sampling, const char *name);
bool sampling_wants_gpu(const struct sampling *sampling);

/* Gives the run the name of the GPU that is being read, unless the user named one. It returns once
 * that is stored, so a name that the program gives later still holds. */
void sampling_name_gpu(struct sampling *sampling);

/* The program's frames now go to another run, so the readings and the declared level do too. */
void sampling_move(struct sampling *sampling, uint64_t run);

/* If no sampler could be chosen among several, the run gets a warning. If other programs computed
 * on the GPU it gets one too, and the condition FIELD_SHARED_GPU; so does each run that we move on
 * from. Accepts NULL. */
void sampling_close(struct sampling *sampling);

#endif
