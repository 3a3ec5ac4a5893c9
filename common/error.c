#include "common/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/secrets.h"
#include "common/utf8.h"

/* Messages quote users' text, and may be cut in mid-character. JSON takes only valid UTF-8. */
static void keep(struct error *err, const char *text)
{
    size_t size = utf8_repair(text, strlen(text), err->message, sizeof err->message - 1);
    err->message[size] = '\0';
}

void error_format(struct error *err, enum error_kind kind, const char *format, ...)
{
    char text[sizeof err->message + 4];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    secrets_hide(text); /* one that was pasted in the wrong place would reach a CI log */
    err->kind = kind;
    keep(err, text);
}

void error_prepend(struct error *err, const char *format, ...)
{
    char place[sizeof err->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    error_format(err, err->kind, "%s: %s", place, err->message);
}
