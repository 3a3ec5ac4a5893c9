/* series: remembers the session's handles, so that each is asked for once. Any thread. */
#ifndef GEAR_METAL_SERIES_H
#define GEAR_METAL_SERIES_H
#include "clients/lib/samegear.h"
#include "clients/metal/pipelines.h"

/* `name` and `track` are compared as pointers, so they must be literals or come from names.h. */
gear_series series_of(const struct gear_series_options *options);

void series_runs(gear_series series, const struct shader *shader);

#endif
