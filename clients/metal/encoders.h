/* encoders: gives each pass its timestamp slots, and notes its label and pipelines. Any thread. */
#ifndef GEAR_METAL_ENCODERS_H
#define GEAR_METAL_ENCODERS_H
#include "clients/metal/objc.h"

/* Hooks the methods by which this buffer's class makes encoders. */
void encoders_watch_buffer(id buffer);

#endif
