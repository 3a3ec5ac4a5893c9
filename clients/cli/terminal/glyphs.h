/* glyphs: text as a terminal shows it. Names come from traces and from other people, so none may
 * move the cursor, change a colour or reorder its neighbours. */
#ifndef GEAR_GLYPHS_H
#define GEAR_GLYPHS_H
#include <locale.h>

#include "common/buffer.h"

/* Appends any bytes as one harmless line of UTF-8. Control characters, bidirectional controls and
 * malformed bytes become visible escapes, such as \n, \x1b and \u202e. */
void glyphs_escape(const char *text, struct buffer *out);

/* The same for JSON text, whose meaning and line breaks it keeps. */
void glyphs_escape_json(const char *json, struct buffer *out);

/* The locale that knows how wide characters are, whatever the user's is. Free it with freelocale.
 * It is 0 on a system with none, where each character counts as one column. */
locale_t glyphs_locale(void);

/* The columns that `size` bytes of escaped text take. */
size_t glyphs_width(locale_t locale, const char *text, size_t size);

/* Appends escaped text in at most `columns`. It leaves out the middle, because long names tend to
 * differ at their ends. */
void glyphs_shorten(locale_t locale, const char *text, size_t columns, struct buffer *out);

#endif
