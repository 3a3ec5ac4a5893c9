/* mangohud: MangoHud's CSV log, which has frame times and sensors but no GPU times. */
#ifndef GEAR_MANGOHUD_H
#define GEAR_MANGOHUD_H
#include "clients/importer/format.h"

bool mangohud_recognises(struct view head);
bool mangohud_read(struct import *import, struct error *err);

#endif
