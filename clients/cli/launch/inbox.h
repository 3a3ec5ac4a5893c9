/* inbox: the file that a program's hooks report to (clients/hook/report.h), read as it grows. */
#ifndef GEAR_INBOX_H
#define GEAR_INBOX_H
#include <stdio.h>

#include "common/buffer.h"

/* Zero is closed. */
struct inbox {
    struct buffer folder, path, line;
    FILE *file;
};

struct inbox_message {
    const char *word;
    char *text; /* untrusted; the caller may change it */
};

/* Close it even after a failure. */
bool inbox_open(struct inbox *inbox, struct error *err);
void inbox_close(struct inbox *inbox);

/* False if no whole line waits. The message lasts until the next call. */
bool inbox_next(struct inbox *inbox, struct inbox_message *out);

#endif
