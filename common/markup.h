/* markup: appends untrusted text to a document so that it stays text, on one line. Control
 * characters and marks of direction become spaces, and bad UTF-8 is repaired. */
#ifndef GEAR_MARKUP_H
#define GEAR_MARKUP_H
#include "common/buffer.h"

/* For an element or a quoted attribute, in XML or HTML. */
void markup_xml(struct buffer *out, const char *text);

/* For a paragraph, a list item or a table's cell. It makes no markup, link, mention, reference or
 * emoji on GitHub or GitLab. Once `most_bytes` are written, an ellipsis stands for the rest. */
void markup_markdown(struct buffer *out, const char *text, size_t most_bytes);

#endif
