/* metal_hud: the lines that the Metal Performance HUD logs, among a program's other output. */
#ifndef GEAR_METAL_HUD_H
#define GEAR_METAL_HUD_H
#include "clients/importer/format.h"

bool metal_hud_recognises(struct view head);
bool metal_hud_read(struct import *import, struct error *err);

#endif
