/* xml: streams XML documents that follow one another through expat. It refuses entity
 * declarations, fetches nothing, and keeps what came before a cut. Errors name the line. */
#ifndef GEAR_XML_H
#define GEAR_XML_H
#include "clients/importer/format.h"

enum {
    XML_MAX_DEPTH = 64,
    XML_MAX_TOKEN_BYTES = 1 << 20, /* a tag, a comment or an element's text */
};

struct xml_element {
    const char *name;
    int depth;               /* 0 for a document's root */
    const char **attributes; /* on opening */
    struct view text;        /* on closing: what follows its last child, trimmed */
};

typedef bool xml_handler(void *context, const struct xml_element *element, struct error *err);

bool xml_read(struct import *import, xml_handler *open, xml_handler *close, void *context,
              struct error *err);

/* Empty if the element has none of that name. */
struct view xml_attribute(const struct xml_element *element, const char *name);

#endif
