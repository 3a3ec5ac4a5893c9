/* perfetto: Perfetto's protobuf traces, from Android, Linux, Chrome or a program's own SDK. */
#ifndef GEAR_PERFETTO_H
#define GEAR_PERFETTO_H
#include "clients/importer/format.h"

bool perfetto_recognises(struct view head);
bool perfetto_read(struct import *import, struct error *err);

#endif
