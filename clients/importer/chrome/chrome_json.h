/* chrome_json: the Trace Event format, as Chrome, DevTools, PyTorch and wgpu-profiler write it,
 * and V8's .cpuprofile. */
#ifndef GEAR_CHROME_JSON_H
#define GEAR_CHROME_JSON_H
#include "clients/importer/format.h"

bool chrome_json_recognises(struct view head);
bool chrome_json_read(struct import *import, struct error *err);

#endif
