/* shaders: one lasting record for each library's content, and for each function in it. Any thread,
 * inside an autorelease pool. */
#ifndef GEAR_METAL_SHADERS_H
#define GEAR_METAL_SHADERS_H
#include "clients/metal/pipelines.h"

/* None gives NULL: past the limits, or for what cannot be read, each gives library_unknown(). */
const struct library *library_unknown(void);
const struct library *library_of_source(const char *source, id options);
const struct library *library_of_file(const char *path);
const struct library *library_of_data(void *dispatch_data);

/* NULL past the limits, and for a function with no name. */
const struct shader *shader_of(const struct library *library, const char *function);

#endif
