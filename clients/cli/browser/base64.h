/* base64: how bytes travel in the DevTools protocol's JSON. */
#ifndef GEAR_BASE64_H
#define GEAR_BASE64_H
#include "common/buffer.h"

/* Appends the bytes that `text` stands for. */
bool base64_decode(const char *text, struct buffer *out, struct error *err);

#endif
