/* mark: an ELF note that every copy of libsamegear carries, so that the Vulkan layer can find one
 * even in a stripped program that links it statically. */
#ifndef GEAR_MARK_H
#define GEAR_MARK_H
#include <stdint.h>

#define MARK_NAME "libsamegear" /* with its NUL, a multiple of 4 bytes */

struct mark {
    uint32_t name_bytes, content_bytes, type;
    char name[sizeof MARK_NAME];
};

#define MARK_VALUE                                                                                 \
    {                                                                                              \
        sizeof MARK_NAME, 0, 1, MARK_NAME                                                          \
    }

#endif
