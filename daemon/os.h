/* os: what the daemon does differently on each system. */
#ifndef GEAR_OS_H
#define GEAR_OS_H
#include "common/buffer.h"

/* Makes freed memory go back to the system. Call before any thread starts. */
void os_tune_memory(void);

/* Appends the folder in which programs keep this user's data. False if there is no home. */
bool os_data_folder(struct buffer *path);

double os_resident_bytes(void); /* NAN if unknown */

#endif
