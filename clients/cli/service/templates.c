#include "clients/cli/service/templates.h"

#include <string.h>

static void fill_line(const char *line, size_t size, const struct blank *blanks, struct buffer *out)
{
    for (const struct blank *blank = blanks; blank->mark; blank++) {
        if (memmem(line, size, blank->mark, strlen(blank->mark))) {
            buffer_print(out, "%s", buffer_text(blank->lines));
            out->failed |= blank->lines->failed;
            return;
        }
    }
    buffer_append(out, line, size);
}

void templates_fill(const unsigned char *template, const struct blank *blanks, struct buffer *out)
{
    for (const char *line = (const char *)template; *line;) {
        size_t size = strcspn(line, "\n");
        size += line[size] == '\n';
        fill_line(line, size, blanks, out);
        line += size;
    }
}
