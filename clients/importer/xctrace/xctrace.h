/* xctrace: the XML that `xctrace export` makes of an Instruments trace. Its tables and its table
 * of contents may follow one another in any order, and make one run. */
#ifndef GEAR_XCTRACE_H
#define GEAR_XCTRACE_H
#include "clients/importer/format.h"

bool xctrace_recognises(struct view head);
bool xctrace_read(struct import *import, struct error *err);

#endif
