/* sysfs_driver: where each Linux driver shows a GPU's state, and the sampler that reads it. */
#ifndef GEAR_SYSFS_DRIVER_H
#define GEAR_SYSFS_DRIVER_H
#include "clients/state/sampler.h"

struct sysfs_driver;

/* "amdgpu", "i915", "xe" or "devfreq"; NULL for any other. */
const struct sysfs_driver *sysfs_driver_named(const char *name);

/* `folder` is the GPU's, in class/drm or class/devfreq, and is borrowed. Fills in all of *out but
 * its id, gpu and address. False if the GPU shows no clock. */
bool sysfs_driver_open(const struct sysfs_driver *driver, int folder, struct sampler *out);

#endif
