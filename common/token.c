#include "common/token.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define BLANKS " \t\r\n"

bool token_make(struct token *out, struct error *err)
{
    if (sodium_init() < 0)
        return error_set(err, "the system gives no random numbers");
    uint8_t bytes[ROSTER_ID_BYTES];
    char hex[2 * sizeof bytes + 1];
    randombytes_buf(bytes, sizeof bytes);
    snprintf(out->text, sizeof out->text, TOKEN_PREFIX "%s",
             sodium_bin2hex(hex, sizeof hex, bytes, sizeof bytes));
    return true;
}

static size_t trim(const char **text)
{
    *text += strspn(*text, BLANKS);
    size_t size = strlen(*text);
    while (size > 0 && strchr(BLANKS, (*text)[size - 1]))
        size--;
    return size;
}

bool token_parse(const char *text, struct token *out, struct error *err)
{
    size_t size = trim(&text), plain = 0;
    while (text[plain] > ' ' && text[plain] <= '~')
        plain++;
    if (plain < size || size >= sizeof out->text)
        return error_input(err, "that is not a token; one is " TOKEN_PREFIX " and 64 hex digits, "
                                "as `samegear token create` printed it");
    snprintf(out->text, sizeof out->text, "%.*s", (int)size, text);
    return true;
}

void token_hash(const char *text, uint8_t out[ROSTER_ID_BYTES])
{
    size_t size = trim(&text);
    crypto_hash_sha256(out, (const unsigned char *)text, size);
}
