/* token: the secrets that HTTP clients and dashboard sessions present. Each is 256 random bits,
 * which cannot be guessed from a hash, so the hash needs neither salt nor slowness. Any thread. */
#ifndef GEAR_TOKEN_H
#define GEAR_TOKEN_H
#include "common/roster.h"
#include "common/secrets.h"

/* Lets people and secret scanners tell what they have found. */
struct token {
    char text[sizeof TOKEN_PREFIX + 2 * (size_t)ROSTER_ID_BYTES];
};

bool token_make(struct token *out, struct error *err);

/* Drops the white space that pasting leaves around it. Fails for what no header could carry. */
bool token_parse(const char *text, struct token *out, struct error *err);

/* Takes any text, and ignores the white space around it. */
void token_hash(const char *text, uint8_t out[ROSTER_ID_BYTES]);

#endif
