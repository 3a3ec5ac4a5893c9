#include "clients/importer/perfetto/proto.h"

enum wire {
    WIRE_VARINT = 0,
    WIRE_FIXED64 = 1,
    WIRE_DELIMITED = 2,
    WIRE_FIXED32 = 5,
};

static inline bool take_varint(struct view *rest, uint64_t *out)
{
    uint64_t value = 0;
    for (size_t i = 0; i < rest->size && i < PROTO_MAX_VARINT_BYTES; i++) {
        unsigned char byte = (unsigned char)rest->bytes[i];
        value |= (uint64_t)(byte & 0x7F) << 7 * i;
        if (byte < 0x80) {
            *rest = view_after(*rest, i + 1);
            *out = value;
            return true;
        }
    }
    return false;
}

bool proto_take_varint(struct view *rest, uint64_t *out)
{
    return take_varint(rest, out);
}

static bool take_fixed(struct view *rest, size_t size, uint64_t *out)
{
    if (rest->size < size)
        return false;
    *out = 0;
    for (size_t i = size; i-- > 0;)
        *out = *out << 8 | (unsigned char)rest->bytes[i];
    *rest = view_after(*rest, size);
    return true;
}

static inline bool take_value(struct view *rest, uint64_t wire, struct proto_field *out)
{
    out->bytes = NULL;
    if (wire == WIRE_VARINT)
        return take_varint(rest, &out->value);
    if (wire == WIRE_FIXED64 || wire == WIRE_FIXED32)
        return take_fixed(rest, wire == WIRE_FIXED64 ? 8 : 4, &out->value);
    if (wire != WIRE_DELIMITED || !take_varint(rest, &out->value) || out->value > rest->size)
        return false;
    out->bytes = rest->bytes;
    *rest = view_after(*rest, (size_t)out->value);
    return true;
}

static inline bool take_field(struct view *rest, struct proto_field *out)
{
    struct view after = *rest;
    uint64_t tag;
    if (!take_varint(&after, &tag) || tag < 8 || tag > UINT32_MAX ||
        !take_value(&after, tag & 7, out))
        return false;
    out->number = (uint32_t)(tag >> 3);
    *rest = after;
    return true;
}

bool proto_take(struct view *rest, struct proto_field *out)
{
    return take_field(rest, out);
}

bool proto_take_repeated(struct view *rest, uint32_t number, struct view *out)
{
    for (struct proto_field field; take_field(rest, &field);) {
        if (field.number == number && field.bytes) {
            *out = proto_content(field);
            return true;
        }
    }
    return false;
}

bool proto_take_listed(struct proto_list *list, uint64_t *out)
{
    while (!take_varint(&list->packed, out)) {
        struct proto_field field;
        do {
            if (!take_field(&list->rest, &field))
                return false;
        } while (field.number != list->number);
        list->packed = proto_content(field);
        if (!field.bytes) {
            *out = field.value;
            break;
        }
    }
    return true;
}

bool proto_open(struct proto *message, struct view bytes)
{
    message->whole = bytes;
    memset(message->numbers, 0, sizeof message->numbers);
    memset(message->strings, 0, sizeof message->strings);
    for (struct proto_field field; take_field(&bytes, &field);) {
        if (field.number >= PROTO_INDEXED)
            continue;
        uint64_t bit = UINT64_C(1) << field.number % 64;
        (field.bytes ? message->strings : message->numbers)[field.number / 64] |= bit;
        (field.bytes ? message->numbers : message->strings)[field.number / 64] &= ~bit;
        message->fields[field.number] = field;
    }
    return bytes.size == 0;
}

double proto_double(const struct proto *message, uint32_t number)
{
    uint64_t bits = proto_number(message, number);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static struct proto_field find_last(struct view message, uint32_t number)
{
    struct proto_field last = {0};
    for (struct proto_field field; take_field(&message, &field);)
        last = field.number == number ? field : last;
    return last;
}

uint64_t proto_number_in(struct view message, uint32_t number)
{
    struct proto_field field = find_last(message, number);
    return field.bytes ? 0 : field.value;
}

struct view proto_bytes_in(struct view message, uint32_t number)
{
    return proto_content(find_last(message, number));
}
