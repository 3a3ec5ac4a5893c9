/* unpack: the content of a compressed packet. */
#ifndef GEAR_PERFETTO_UNPACK_H
#define GEAR_PERFETTO_UNPACK_H
#include "clients/importer/core/view.h"

/* Each appends to `out`, and stops soon after that holds more than `limit` bytes. It gives true if
 * the data was whole and sound. Otherwise look at the buffer's size, and at `failed`. */
typedef bool perfetto_unpacker(struct view packed, size_t limit, struct buffer *out);

perfetto_unpacker perfetto_unpack_zlib, perfetto_unpack_zstd;

#endif
