#include "common/curve.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zmq.h>

#include "common/buffer.h"
#include "common/secrets.h"
#include "common/system.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define SPACES " \t\r\n"
#define SCHEME_END "://"

enum {
    Z85_DIGITS = 40,
    MAX_FILE_BYTES = 256,
};

static struct curve_text write_digits(const char *prefix, const struct curve_key *key)
{
    struct curve_text out;
    char *at = out.text + snprintf(out.text, sizeof out.text, "%s", prefix);
    for (size_t i = 0; i < CURVE_KEY_BYTES; i++)
        snprintf(at + 2 * i, 3, "%02x", key->bytes[i]);
    return out;
}

/* Gives what follows the key, or NULL if the text does not open with one. */
static const char *read_digits(const char *text, struct curve_key *out)
{
    if (strspn(text, "0123456789abcdefABCDEF") != CURVE_KEY_DIGITS)
        return NULL;
    for (size_t i = 0; i < CURVE_KEY_BYTES; i++)
        out->bytes[i] = (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
    return text + CURVE_KEY_DIGITS;
}

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

struct curve_text curve_public_text(const struct curve_key *key)
{
    return write_digits("", key);
}

struct curve_text curve_secret_text(const struct curve_pair *pair)
{
    return write_digits(SECRET_KEY_PREFIX, &pair->secret);
}

bool curve_public_parse(const char *text, struct curve_key *out, struct error *err)
{
    if (after(text, SECRET_KEY_PREFIX))
        return error_input(err, "that is a secret key; `samegear key public` gives its public key");
    const char *rest = read_digits(text, out);
    return (rest && !*rest) || (strlen(text) == Z85_DIGITS && zmq_z85_decode(out->bytes, text)) ||
           error_input(err, "a public key is 64 hex digits, or 40 characters of Z85");
}

static bool fail_without_curve(struct error *err)
{
    return error_set(err, "this libzmq was built without CURVE; install one that has it");
}

bool curve_pair_new(struct curve_pair *out, struct error *err)
{
    char public_key[Z85_DIGITS + 1], secret[Z85_DIGITS + 1];
    return (zmq_curve_keypair(public_key, secret) == 0 &&
            zmq_z85_decode(out->public_key.bytes, public_key) &&
            zmq_z85_decode(out->secret.bytes, secret)) ||
           fail_without_curve(err);
}

static bool parse_secret(const char *text, struct curve_pair *out, struct error *err)
{
    const char *digits = after(text + strspn(text, SPACES), SECRET_KEY_PREFIX);
    const char *rest = digits ? read_digits(digits, &out->secret) : NULL;
    if (!rest || rest[strspn(rest, SPACES)])
        return error_input(err, "it is not a secret key, which is " SECRET_KEY_PREFIX
                                " and 64 hex digits, as `samegear key create` prints it");
    char public_key[Z85_DIGITS + 1], secret[Z85_DIGITS + 1];
    return (zmq_z85_encode(secret, out->secret.bytes, CURVE_KEY_BYTES) &&
            zmq_curve_public(public_key, secret) == 0 &&
            zmq_z85_decode(out->public_key.bytes, public_key)) ||
           fail_without_curve(err);
}

static bool read_file(const char *path, struct curve_pair *out, struct error *err)
{
    char text[MAX_FILE_BYTES + 1] = "";
    size_t size;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = (fd >= 0 && system_read_all(fd, text, MAX_FILE_BYTES, &size)) ||
              error_input(err, "cannot read it: %s", strerror(errno));
    if (fd >= 0)
        close(fd);
    const char *unmarked = after(text, BYTE_ORDER_MARK);
    return ok && parse_secret(unmarked ? unmarked : text, out, err);
}

bool curve_pair_read(const char *path, struct curve_pair *out, struct error *err)
{
    return read_file(path, out, err) || error_at(err, "%s", path);
}

bool curve_pair_of_client(const char *given, struct curve_pair *out, struct error *err)
{
    const char *secret = getenv("SAMEGEAR_KEY"), *path = getenv("SAMEGEAR_KEY_FILE");
    if (given && *given)
        return parse_secret(given, out, err) || error_at(err, "gear_options.key");
    if (secret && *secret)
        return parse_secret(secret, out, err) || error_at(err, "SAMEGEAR_KEY");
    if (!path || !*path)
        return error_of(err, ERROR_NOT_FOUND,
                        "no key is set; put one from `samegear key create` in "
                        "SAMEGEAR_KEY, or name its file in SAMEGEAR_KEY_FILE");
    if (strstr(path, SECRET_KEY_PREFIX))
        return error_input(err, "SAMEGEAR_KEY_FILE holds a key, not a path; use SAMEGEAR_KEY");
    return curve_pair_read(path, out, err) || error_at(err, "SAMEGEAR_KEY_FILE");
}

static size_t scheme_size(const char *endpoint)
{
    const char *end = strstr(endpoint, SCHEME_END);
    return end ? (size_t)(end - endpoint) + strlen(SCHEME_END) : 0;
}

bool curve_take_from_endpoint(char *endpoint, struct curve_key *out)
{
    char *place = endpoint + scheme_size(endpoint);
    const char *rest = read_digits(place, out);
    if (!rest || *rest != '@')
        return false;
    rest++;
    memmove(place, rest, strlen(rest) + 1);
    return true;
}

void curve_print_endpoint(const char *endpoint, const char *key, struct buffer *out)
{
    size_t size = scheme_size(endpoint);
    buffer_print(out, "%.*s%s%s%s", (int)size, endpoint, key, *key ? "@" : "", endpoint + size);
}
