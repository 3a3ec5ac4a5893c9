/* search_path: finds programs as a shell does. */
#ifndef GEAR_SEARCH_PATH_H
#define GEAR_SEARCH_PATH_H
#include "common/buffer.h"

bool search_path_is_program(const struct buffer *path);

/* Sets *path to the first program of that name on PATH. It is overwritten even if there is none. */
bool search_path_find(const char *name, struct buffer *path);

#endif
