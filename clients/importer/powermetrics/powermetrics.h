/* powermetrics: macOS's power samples, as text or property lists. They hold only readings. */
#ifndef GEAR_POWERMETRICS_H
#define GEAR_POWERMETRICS_H
#include "clients/importer/format.h"

bool powermetrics_recognises(struct view head);
bool powermetrics_read(struct import *import, struct error *err);

#endif
