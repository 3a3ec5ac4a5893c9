/* locate: finds the Chrome or Chromium to record with. */
#ifndef GEAR_LOCATE_H
#define GEAR_LOCATE_H
#include "common/buffer.h"

/* `wanted` is a path, a name on PATH or a macOS application. If it is NULL or empty, the usual
 * names and places are tried. The program's path goes into `path`. */
bool locate_browser(const char *wanted, struct buffer *path, struct error *err);

#endif
