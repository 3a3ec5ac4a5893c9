/* libraries: which library each of the app's functions came from. Any thread. */
#ifndef GEAR_METAL_LIBRARIES_H
#define GEAR_METAL_LIBRARIES_H
#include "clients/metal/pipelines.h"

void libraries_watch_device(id device);

/* What an MTLFunction is, or zero for NULL. Needs an autorelease pool. Release it when done. */
struct function function_describe(id function);
void function_release(const struct function *function);

#endif
