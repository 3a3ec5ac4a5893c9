/* curve: the keys of ZeroMQ's CURVE, and how they are written. Any thread.
 *
 * A public key is 64 hex digits. A secret has "gearkey_" before its own, so that one is never taken
 * for the other. No message of a failure quotes a secret. */
#ifndef GEAR_CURVE_H
#define GEAR_CURVE_H
#include <stdint.h>

#include "common/error.h"

enum {
    CURVE_KEY_BYTES = 32,
    CURVE_KEY_DIGITS = 2 * CURVE_KEY_BYTES,
};

struct curve_key {
    uint8_t bytes[CURVE_KEY_BYTES];
};

struct curve_pair {
    struct curve_key public_key, secret;
};

struct curve_text {
    char text[CURVE_KEY_DIGITS + 16];
};

struct curve_text curve_public_text(const struct curve_key *key);
struct curve_text curve_secret_text(const struct curve_pair *pair);

/* Also takes the 40 characters of Z85 that other ZeroMQ tools print. */
bool curve_public_parse(const char *text, struct curve_key *out, struct error *err);

bool curve_pair_new(struct curve_pair *out, struct error *err);
bool curve_pair_read(const char *path, struct curve_pair *out, struct error *err);

/* This client's own, from `given`, which may be NULL, or SAMEGEAR_KEY, or else the file that
 * SAMEGEAR_KEY_FILE names. With none it fails with ERROR_NOT_FOUND. */
bool curve_pair_of_client(const char *given, struct curve_pair *out, struct error *err);

/* An endpoint names its daemon's public key as in tcp://KEY@HOST:PORT. If this one does, it is
 * taken out of the text. */
bool curve_take_from_endpoint(char *endpoint, struct curve_key *out);

struct buffer;
/* Appends the endpoint with the key in it, or as it is if `key` is empty. */
void curve_print_endpoint(const char *endpoint, const char *key, struct buffer *out);

#endif
