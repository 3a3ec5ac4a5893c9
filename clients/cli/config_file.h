/* config_file: finds the project's samegear.json, and checks it before anything is recorded. */
#ifndef GEAR_CONFIG_FILE_H
#define GEAR_CONFIG_FILE_H
#include "common/buffer.h"

/* Gives the config as compact text, or leaves `text` empty if there is none. `named` is a path, or
 * the text itself, or "" for none. NULL looks in the working folder, and then in those above it
 * that are in the same repository. */
bool config_file_read(const char *named, struct buffer *text, struct error *err);

#endif
