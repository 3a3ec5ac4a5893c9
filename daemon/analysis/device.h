/* device: gives every spelling of one device the same key. */
#ifndef GEAR_DEVICE_H
#define GEAR_DEVICE_H
#include "common/buffer.h"

/* Each appends the key, which is empty for NULL. "Apple M3 Max", "M3 Max" and ANGLE's long name
 * for it all give "m3 max". In doubt two names stay apart: joining two GPUs gives wrong verdicts.
 */
void device_gpu_key(const char *gpu, struct buffer *key);
void device_machine_key(const char *machine, struct buffer *key);

#endif
