/* cuda_visible: which of NVIDIA's GPUs the environment leaves to a CUDA program. */
#ifndef GEAR_CUDA_VISIBLE_H
#define GEAR_CUDA_VISIBLE_H
#include <stddef.h>

#include "clients/state/sampler.h"

/* Sets `hidden` by CUDA_VISIBLE_DEVICES. It hides none where it cannot be sure what the variable
 * means, or where that leaves no GPU. `uuids` has one for each sampler. */
void cuda_visible_mark(struct sampler *samplers, const char *const *uuids, size_t count);

#endif
