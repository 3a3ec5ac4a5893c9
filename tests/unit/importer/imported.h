/* imported: runs the importer on bytes, checks its batches as the daemon would, and shows the run
 * as lines of text:
 *
 *     pass GPU|main>blur: 1000@0#0 lost@16000#1 900#2/1     kind track|path:
 * duration@start#frame/arm clock_mhz 0..500=1980                                  a reading
 *     gpu=Apple M3                                           a field, as are clock and lost
 *     warning: Skipped slices that never ended: 1.
 *     interrupted
 *
 * Every import is made twice, the second time a byte at a time, and must come out the same. */
#ifndef GEAR_TESTS_IMPORTED_H
#define GEAR_TESTS_IMPORTED_H
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "clients/importer/format.h"

/* `settings` is like "unit=ms all=true", or NULL. A failure gives the one line "error: MESSAGE" or
 * "limit: MESSAGE". The text lives until the next call. */
const char *imported_bytes(struct view content, const char *settings);

/* For text, where ` stands for a double quote. */
const char *imported(const char *content, const char *settings);

#define assert_has(text, part) assert_part(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) assert_part(text, part, false, __FILE__, __LINE__)
void assert_part(const char *text, const char *part, bool wanted, const char *file, int line);

#endif
