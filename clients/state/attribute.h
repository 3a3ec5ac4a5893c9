/* attribute: reads sysfs. A folder is a descriptor, and -1 is a folder that holds nothing. */
#ifndef GEAR_ATTRIBUTE_H
#define GEAR_ATTRIBUTE_H
#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>

/* `parent` may be AT_FDCWD. */
int attribute_folder(int parent, const char *path);
void attribute_folder_close(int folder);

/* The first folder in `path` whose name starts with `prefix`. */
int attribute_folder_like(int parent, const char *path, const char *prefix);

DIR *attribute_list(int parent, const char *path); /* or NULL */

/* Does not read it, so it wakes nothing. */
bool attribute_readable(int folder, const char *path);

/* On failure these give "", or NAN. A number is an integer: decimal, or hexadecimal after 0x. */
void attribute_text(int folder, const char *path, char *text, size_t size);
double attribute_number(int folder, const char *path);

/* The value of `key`, such as "DRIVER=", in the device's uevent file. */
void attribute_of_device(int device, const char *key, char *text, size_t size);

/* Whether runtime power management has the device off. Most other reads would wake it. */
bool attribute_device_sleeps(int device);

#endif
