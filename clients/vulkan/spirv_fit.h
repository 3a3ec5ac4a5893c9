/* spirv_fit: whether an edited module can run where the app's own does. Drivers check none of
 * this, and may crash or hang the GPU on a shader that does not fit. Pure functions. */
#ifndef GEAR_VULKAN_SPIRV_FIT_H
#define GEAR_VULKAN_SPIRV_FIT_H
#include "clients/vulkan/spirv.h"

/* What a device takes, beyond whatever the app's own module asks for. */
struct spirv_support {
    uint32_t version;
    uint64_t capabilities[2]; /* a bit for each of the first 128 */
};

void spirv_support_add(struct spirv_support *support, uint32_t capability);

/* Where the app uses its module. */
struct spirv_use {
    const char *entry;
    uint32_t model;
    struct spirv_support support;
};

/* The edit may leave a resource unused, but may use no other, nor more of one. */
bool spirv_fits(const struct spirv *edit, const struct spirv *own, const struct spirv_use *use,
                struct error *err);

#endif
