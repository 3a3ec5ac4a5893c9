#include <stdlib.h>

#include "clients/importer/perfetto/reader.h"

enum {
    PACKET_SEQUENCE = 10,
    PACKET_INTERNED = 12,
    PACKET_FLAGS = 13,
    PACKET_CLEARED = 41,
    PACKET_DROPPED = 42,
    PACKET_DEFAULTS = 59,
    PACKET_FIRST = 87,
    FLAG_CLEARED = 1,
    FLAG_NEEDS_STATE = 2,
    DEFAULTS_EVENT = 11,
    DEFAULTS_CLOCK = 58,
    EVENT_DEFAULTS_TRACK = 11,
    ENTRY_IID = 1,
    ENTRY_VALUE = 2,
    KERNEL_DEMANGLED = 3,

    MAX_SEQUENCES = 250000,
    MAX_ENTRIES = 4000000,
    MAX_ENTRY_BYTES = 256 << 20,
    MAX_ARGUMENT_BYTES = 500, /* only labels and addresses are of use */
};

struct entry_key {
    uint64_t iid;
    uint32_t sequence, table;
};

/* Writers use their iids again after a clearing, so stale entries are overwritten, not removed. */
struct perfetto_entry {
    char *bytes;
    uint32_t size, generation;
    uint32_t text; /* 0 until it is asked for */
};

static struct entry_key key_of(const struct perfetto *reader, enum perfetto_table table,
                               uint64_t iid)
{
    return (struct entry_key){iid, table < PERFETTO_OLD_COUNTERS ? reader->sequence->id : 0, table};
}

bool perfetto_intern(struct perfetto *reader, enum perfetto_table table, uint64_t iid,
                     struct view bytes, struct error *err)
{
    struct perfetto_sequences *all = &reader->sequences;
    struct entry_key key = key_of(reader, table, iid);
    uint32_t index;
    if (!dictionary_add(&all->keys, DICTIONARY_KEY(key), &index, err))
        return false;
    if (index == all->entry_count && !ARRAY_PUSH(all->entries, all->entry_count))
        return error_memory(err);
    struct perfetto_entry *entry = &all->entries[index];
    all->entry_bytes += bytes.size - entry->size;
    if (index >= MAX_ENTRIES || all->entry_bytes > MAX_ENTRY_BYTES)
        return error_limit(err,
                           "too many interned strings; the limit is %d, and %d MiB. Record for a "
                           "shorter time or with fewer categories",
                           MAX_ENTRIES, MAX_ENTRY_BYTES >> 20);
    char *copy = realloc(entry->bytes, bytes.size + 1);
    if (!copy)
        return error_memory(err);
    memcpy(copy, bytes.bytes, bytes.size);
    *entry = (struct perfetto_entry){copy, (uint32_t)bytes.size, reader->sequence->generation, 0};
    return true;
}

static struct perfetto_entry *find(struct perfetto *reader, enum perfetto_table table, uint64_t iid)
{
    struct entry_key key = key_of(reader, table, iid);
    uint32_t index;
    if (!dictionary_find(&reader->sequences.keys, DICTIONARY_KEY(key), &index))
        return NULL;
    struct perfetto_entry *entry = &reader->sequences.entries[index];
    bool fresh =
        table >= PERFETTO_OLD_COUNTERS || entry->generation == reader->sequence->generation;
    return fresh ? entry : NULL;
}

struct view perfetto_interned(struct perfetto *reader, enum perfetto_table table, uint64_t iid)
{
    const struct perfetto_entry *entry = find(reader, table, iid);
    return entry ? (struct view){entry->bytes, entry->size} : view_of("");
}

bool perfetto_interned_text(struct perfetto *reader, enum perfetto_table table, uint64_t iid,
                            uint32_t *out, struct error *err)
{
    struct perfetto_entry *entry = find(reader, table, iid);
    if (entry && !entry->text &&
        !trace_text(&reader->trace, (struct view){entry->bytes, entry->size}, &entry->text, err))
        return false;
    *out = entry ? entry->text : 0;
    return true;
}

static bool take_entry(struct perfetto *reader, struct proto_field field, struct error *err)
{
    struct view entry = proto_content(field), value = proto_bytes_in(entry, ENTRY_VALUE);
    switch (field.number) {
    case PERFETTO_CATEGORIES:
    case PERFETTO_EVENT_NAMES:
    case PERFETTO_ARGUMENT_NAMES:
    case PERFETTO_GPU_NAMES:
        break;
    case PERFETTO_ARGUMENT_TEXTS:
        value.size = value.size < MAX_ARGUMENT_BYTES ? value.size : MAX_ARGUMENT_BYTES;
        break;
    case PERFETTO_KERNELS:
        if (proto_bytes_in(entry, KERNEL_DEMANGLED).size > 0)
            value = proto_bytes_in(entry, KERNEL_DEMANGLED);
        break;
    case PERFETTO_COUNTER_SETS:
        return perfetto_intern_counters(reader, entry, err);
    case PERFETTO_CONTEXTS:
        value = entry;
        break;
    default:
        return true;
    }
    return perfetto_intern(reader, (enum perfetto_table)field.number,
                           proto_number_in(entry, ENTRY_IID), value, err);
}

static bool take_interned(struct perfetto *reader, struct view packet, struct error *err)
{
    for (struct view data; proto_take_repeated(&packet, PACKET_INTERNED, &data);) {
        for (struct proto_field field; proto_take(&data, &field);) {
            if (!take_entry(reader, field, err))
                return false;
        }
    }
    return true;
}

static bool find_sequence(struct perfetto *reader, uint32_t id, struct error *err)
{
    struct perfetto_sequences *all = &reader->sequences;
    uint32_t index;
    if (!dictionary_add(&all->ids, DICTIONARY_KEY(id), &index, err))
        return false;
    if (index >= MAX_SEQUENCES)
        return error_limit(err,
                           "too many packet sequences; the limit is %d, so record fewer "
                           "threads or for a shorter time",
                           MAX_SEQUENCES);
    if (index == all->count && !ARRAY_PUSH(all->items, all->count))
        return error_memory(err);
    reader->sequence = &all->items[index];
    reader->sequence->id = id;
    return true;
}

/* Writers flag their first packet as if some before it had been dropped. */
static void note_loss_or_clearing(struct perfetto *reader, const struct proto *packet)
{
    struct perfetto_sequence *sequence = reader->sequence;
    if (proto_number(packet, PACKET_DROPPED)) {
        sequence->whole = false;
        if (sequence->seen && !proto_number(packet, PACKET_FIRST))
            perfetto_skip(reader, PERFETTO_LOSSES);
    }
    if (proto_number(packet, PACKET_FLAGS) & FLAG_CLEARED || proto_number(packet, PACKET_CLEARED)) {
        sequence->generation++;
        sequence->whole = true;
        sequence->default_clock = 0;
        sequence->default_track = 0;
    }
    sequence->seen = true;
}

bool perfetto_enter_sequence(struct perfetto *reader, const struct proto *packet, struct error *err)
{
    if (!find_sequence(reader, (uint32_t)proto_number(packet, PACKET_SEQUENCE), err))
        return false;
    note_loss_or_clearing(reader, packet);
    if (proto_has_bytes(packet, PACKET_DEFAULTS)) {
        struct view defaults = proto_bytes(packet, PACKET_DEFAULTS);
        reader->sequence->default_clock = (uint32_t)proto_number_in(defaults, DEFAULTS_CLOCK);
        reader->sequence->default_track =
            proto_number_in(proto_bytes_in(defaults, DEFAULTS_EVENT), EVENT_DEFAULTS_TRACK);
    }
    return !proto_has_bytes(packet, PACKET_INTERNED) || take_interned(reader, packet->whole, err);
}

bool perfetto_is_stranded(const struct perfetto *reader, const struct proto *packet)
{
    return proto_number(packet, PACKET_FLAGS) & FLAG_NEEDS_STATE && !reader->sequence->whole;
}

void perfetto_sequences_free(struct perfetto_sequences *sequences)
{
    for (size_t i = 0; i < sequences->entry_count; i++)
        free(sequences->entries[i].bytes);
    free(sequences->entries);
    free(sequences->items);
    dictionary_free(&sequences->ids);
    dictionary_free(&sequences->keys);
}
