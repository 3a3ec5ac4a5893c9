/* templates: the files of systemd/ and launchd/, which mk/service.mk compiles in. */
#ifndef GEAR_TEMPLATES_H
#define GEAR_TEMPLATES_H
#include "common/buffer.h"

extern const unsigned char TEMPLATE_SERVICE[], TEMPLATE_SOCKET[], TEMPLATE_PLIST[];

/* Each line that holds `mark` gives way to `lines`. */
struct blank {
    const char *mark;
    const struct buffer *lines;
};

/* Appends a template, filled in. `blanks` ends with a NULL mark. */
void templates_fill(const unsigned char *template, const struct blank *blanks, struct buffer *out);

#endif
