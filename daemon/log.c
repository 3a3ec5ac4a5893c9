#include "daemon/log.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

enum {
    MAX_LINE_BYTES = 2048,
};

/* The variable alone may be inherited, as by a terminal that systemd started. */
static bool goes_to_journal(void)
{
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat status;
    char ours[48];
    if (!stream || fstat(STDERR_FILENO, &status) != 0)
        return false;
    snprintf(ours, sizeof ours, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return strcmp(stream, ours) == 0;
}

static void write_line(int priority, char *line)
{
    for (unsigned char *c = (unsigned char *)line; *c; c++) {
        if (c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0)
            c[0] = c[1] = '?';
        else if (*c < ' ' || *c == 0x7F)
            *c = '?';
    }
    if (goes_to_journal())
        fprintf(stderr, "<%d>%s\n", priority, line);
    else
        fprintf(stderr, "samegeard: %s\n", line);
}

void log_error(const char *doing, const struct error *err)
{
    char line[MAX_LINE_BYTES];
    snprintf(line, sizeof line, "%s: %s", doing, err->message);
    write_line(LOG_ERR, line);
}

void log_notice(const char *format, ...)
{
    char line[MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    write_line(LOG_NOTICE, line);
}
