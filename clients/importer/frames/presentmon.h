/* presentmon: the CSV of PresentMon, and of OCAT, CapFrameX and FrameView, which build on it. */
#ifndef GEAR_PRESENTMON_H
#define GEAR_PRESENTMON_H
#include "clients/importer/format.h"

bool presentmon_recognises(struct view head);
bool presentmon_read(struct import *import, struct error *err);

#endif
