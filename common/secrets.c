#include "common/secrets.h"

#include <string.h>

enum {
    LEAST_DIGITS = 24, /* more than a run's id has; a secret may have been cut short */
    DOTS = 3,
};

static void hide_after(const char *prefix, char *text)
{
    for (char *digits = text; (digits = strstr(digits, prefix));) {
        digits += strlen(prefix);
        size_t count = strspn(digits, "0123456789abcdefABCDEF");
        if (count >= LEAST_DIGITS) {
            memset(digits, '.', DOTS);
            memmove(digits + DOTS, digits + count, strlen(digits + count) + 1);
        }
    }
}

void secrets_hide(char *text)
{
    hide_after(TOKEN_PREFIX, text);
    hide_after(SECRET_KEY_PREFIX, text);
}
