/* packets: writes Perfetto traces for tests. Each outer pair of braces is a packet, in which a
 * field is NUMBER:VALUE. A value is an integer, a double (with a point), 'text', or a {message}. A
 * list of packets after z or s is compressed with zlib or zstd:
 *
 *     {10:1 8:100 11:{9:1 23:'draw'}} {50:z{{8:140 11:{9:2}}}} */
#ifndef GEAR_TESTS_PACKETS_H
#define GEAR_TESTS_PACKETS_H
#include "tests/unit/importer/imported.h"

void packets_write(const char *text, struct buffer *out);

/* Appends one packet that holds `content`, compressed. `how` is 'z' or 's'. */
void packets_compress(struct view content, char how, struct buffer *out);

const char *imported_packets(const char *text, const char *settings);

#endif
