/* text: what string.h lacks. */
#ifndef GEAR_CLI_TEXT_H
#define GEAR_CLI_TEXT_H
#include <string.h>

/* What follows the prefix, or all of a text that starts otherwise. */
static inline const char *text_without(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

#endif
