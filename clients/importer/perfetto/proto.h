/* proto: reads protobuf's wire format in place, without a schema. It is safe on any bytes.
 * A field of the wrong type counts as absent, and the last of several wins. */
#ifndef GEAR_PROTO_H
#define GEAR_PROTO_H
#include <stdint.h>

#include "clients/importer/core/view.h"

enum {
    PROTO_MAX_VARINT_BYTES = 10,
    PROTO_INDEXED = 192, /* fields with lower numbers can be looked up */
};

struct proto_field {
    uint32_t number;
    uint64_t value;    /* the number or its bits; or the size of `bytes` */
    const char *bytes; /* NULL unless it is a string, a message or a packed list */
};

static inline struct view proto_content(struct proto_field field)
{
    return field.bytes ? (struct view){field.bytes, (size_t)field.value} : view_of("");
}

/* These consume one item. They give false at the end, and at damage, which they leave in place. */
bool proto_take_varint(struct view *rest, uint64_t *out);
bool proto_take(struct view *rest, struct proto_field *out);

/* Consumes fields up to and including the next string or message with that number. */
bool proto_take_repeated(struct view *rest, uint32_t number, struct view *out);

/* A repeated integer field, packed or not. Set the first two members. */
struct proto_list {
    struct view rest;
    uint32_t number;
    struct view packed;
};

bool proto_take_listed(struct proto_list *list, uint64_t *out);

/* A message, indexed by field number. It borrows the bytes. */
struct proto {
    struct view whole;
    uint64_t numbers[PROTO_INDEXED / 64], strings[PROTO_INDEXED / 64]; /* a bit for each field */
    struct proto_field fields[PROTO_INDEXED];
};

/* False if the message is damaged. The fields before the damage can still be read. */
bool proto_open(struct proto *message, struct view bytes);

static inline bool proto_has_number(const struct proto *message, uint32_t number)
{
    return message->numbers[number / 64] >> number % 64 & 1;
}

static inline bool proto_has_bytes(const struct proto *message, uint32_t number)
{
    return message->strings[number / 64] >> number % 64 & 1;
}

/* An absent field gives 0, or no bytes. */
static inline uint64_t proto_number(const struct proto *message, uint32_t number)
{
    return proto_has_number(message, number) ? message->fields[number].value : 0;
}

static inline struct view proto_bytes(const struct proto *message, uint32_t number)
{
    return proto_has_bytes(message, number) ? proto_content(message->fields[number]) : view_of("");
}

double proto_double(const struct proto *message, uint32_t number);

/* The same, for a message of which only a field or two is wanted. */
uint64_t proto_number_in(struct view message, uint32_t number);
struct view proto_bytes_in(struct view message, uint32_t number);

#endif
