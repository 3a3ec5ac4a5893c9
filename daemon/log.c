#include "daemon/log.h"

#include <stdio.h>

void log_error(const char *doing, const struct error *err)
{
    struct error safe = *err;
    for (unsigned char *c = (unsigned char *)safe.message; *c; c++) {
        if (c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0)
            c[0] = c[1] = '?';
        else if (*c < ' ' || *c == 0x7F)
            *c = '?';
    }
    fprintf(stderr, "samegeard: %s: %s\n", doing, safe.message);
}
