#include "clients/vulkan/spirv.h"

#include <stdlib.h>
#include <string.h>

#include "clients/lib/keys.h"

#define MAGIC UINT32_C(0x07230203)

enum {
    HEADER_WORDS = 5,
    TRAIT_BINS = 4096,
    MOST_IDS = 0x3fffff, /* the specification's own limit */
};

struct spirv_id {
    uint32_t definition; /* an offset in words, or 0 */
    bool is_used;
};

static struct spirv_op op_at(const struct spirv *module, size_t offset)
{
    if (offset >= module->count)
        return (struct spirv_op){0};
    const uint32_t *words = module->words + offset;
    uint32_t length = *words >> 16;
    if (length == 0 || length > module->count - offset)
        return (struct spirv_op){0};
    return (struct spirv_op){words, *words & 0xffff, length};
}

bool spirv_next(const struct spirv *module, struct spirv_op *op)
{
    *op =
        op_at(module, op->words ? (size_t)(op->words - module->words) + op->length : HEADER_WORDS);
    return op->words != NULL;
}

uint32_t spirv_word(struct spirv_op op, uint32_t index)
{
    return index < op.length ? op.words[index] : SPIRV_NONE;
}

uint32_t spirv_version(const struct spirv *module)
{
    return module->words[1];
}

static bool is_within(struct spirv_op op, uint32_t first, uint32_t last)
{
    return op.code >= first && op.code <= last;
}

static uint32_t id_defined_by(struct spirv_op op)
{
    if (is_within(op, OP_TYPE_VOID, OP_TYPE_FUNCTION) || op.code == OP_TYPE_ACCELERATION_STRUCTURE)
        return spirv_word(op, 1);
    if (is_within(op, OP_CONSTANT_TRUE, OP_FUNCTION) || op.code == OP_VARIABLE)
        return spirv_word(op, 2);
    return 0;
}

static void note_uses(struct spirv *module, struct spirv_op op, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end && i < op.length; i++) {
        if (op.words[i] < module->bound)
            module->ids[op.words[i]].is_used = true;
    }
}

/* Only operands that hold pointers count, since a literal could equal any id. */
static void note_pointers(struct spirv *module, struct spirv_op op)
{
    if (op.code == OP_STORE || op.code == OP_ATOMIC_STORE || op.code == OP_COPY_MEMORY)
        note_uses(module, op, 1, 3);
    else if (op.code == OP_FUNCTION_CALL)
        note_uses(module, op, 4, op.length);
    else if (op.code == OP_EXT_INST)
        note_uses(module, op, 5, 6);
    else if (is_within(op, OP_IMAGE_TEXEL_POINTER, OP_IN_BOUNDS_PTR_ACCESS_CHAIN) ||
             is_within(op, OP_ATOMIC_LOAD, OP_ATOMIC_XOR) || op.code == OP_COPY_OBJECT ||
             op.code == OP_ATOMIC_FLOAT_ADD)
        note_uses(module, op, 3, 4);
}

static bool index_ids(struct spirv *module, struct error *err)
{
    size_t offset = HEADER_WORDS;
    bool is_in_function = false, has_ended = false;
    for (struct spirv_op op = {0}; spirv_next(module, &op); offset += op.length) {
        uint32_t id = id_defined_by(op);
        if (id >= module->bound)
            return error_input(err, "it is damaged at byte %zu; compile it again", 4 * offset);
        if (id)
            module->ids[id].definition = (uint32_t)offset;
        if (is_in_function)
            note_pointers(module, op);
        has_ended |= op.code == OP_FUNCTION_END;
        is_in_function = op.code == OP_FUNCTION || (is_in_function && op.code != OP_FUNCTION_END);
    }
    if (offset < module->count || is_in_function || !has_ended)
        return error_input(err, "it is cut short or damaged at byte %zu; compile it again",
                           4 * offset);
    return true;
}

/* A file that was cut between two functions is whole in every other way. */
static bool check_calls(const struct spirv *module, struct error *err)
{
    for (struct spirv_op op = {0}; spirv_next(module, &op);) {
        if (op.code != OP_ENTRY_POINT && op.code != OP_FUNCTION_CALL)
            continue;
        uint32_t function = spirv_word(op, op.code == OP_ENTRY_POINT ? 2 : 3);
        if (spirv_definition(module, function).code != OP_FUNCTION)
            return error_input(err, "it is cut short: a function is missing; compile it again");
    }
    return true;
}

static bool check_header(const void *bytes, size_t size, uint32_t *bound, struct error *err)
{
    uint32_t header[HEADER_WORDS] = {0};
    memcpy(header, bytes, size < sizeof header ? size : sizeof header);
    *bound = header[3];
    if (header[0] != MAGIC)
        return error_input(err, "it is not SPIR-V; compile it first, as with "
                                "`glslangValidator -V shader.comp -o shader.spv`");
    if (size <= sizeof header || size % 4)
        return error_input(err, "it is cut short at byte %zu; compile it again", size);
    return (*bound > 0 && *bound <= MOST_IDS) ||
           error_input(err, "its header is damaged; compile it again");
}

bool spirv_open(const void *bytes, size_t size, struct spirv **out, struct error *err)
{
    uint32_t bound;
    if (!check_header(bytes, size, &bound, err))
        return false;
    struct spirv *module = malloc(sizeof *module);
    if (!module)
        return error_memory(err);
    *module = (struct spirv){.words = malloc(size),
                             .count = size / 4,
                             .hash = keys_hash(bytes, size),
                             .ids = calloc(bound, sizeof *module->ids),
                             .bound = bound};
    bool ok = (module->words && module->ids) || error_memory(err);
    if (ok)
        memcpy(module->words, bytes, size);
    ok = ok && index_ids(module, err) && check_calls(module, err);
    if (ok)
        *out = module;
    else
        spirv_close(module);
    return ok;
}

void spirv_close(struct spirv *module)
{
    if (!module)
        return;
    free(module->words);
    free(module->ids);
    free(module);
}

struct spirv_op spirv_definition(const struct spirv *module, uint32_t id)
{
    uint32_t offset = id < module->bound ? module->ids[id].definition : 0;
    return offset ? op_at(module, offset) : (struct spirv_op){0};
}

bool spirv_is_used(const struct spirv *module, uint32_t variable)
{
    return variable < module->bound && module->ids[variable].is_used;
}

static bool ends_preamble(struct spirv_op op)
{
    return is_within(op, OP_TYPE_VOID, OP_TYPE_FUNCTION);
}

uint32_t spirv_decoration(const struct spirv *module, uint32_t id, uint32_t member,
                          uint32_t decoration)
{
    bool is_whole = member == SPIRV_NONE;
    uint32_t code = is_whole ? OP_DECORATE : OP_MEMBER_DECORATE, place = is_whole ? 2 : 3;
    for (struct spirv_op op = {0}; spirv_next(module, &op) && !ends_preamble(op);) {
        if (op.code == code && spirv_word(op, place) == decoration && op.words[1] == id &&
            (is_whole || op.words[2] == member))
            return op.length > place + 1 ? op.words[place + 1] : 0;
    }
    return SPIRV_NONE;
}

/* A damaged string may lack its NUL. */
static size_t string_at(struct spirv_op op, uint32_t index, const char **text)
{
    *text = index < op.length ? (const char *)(op.words + index) : "";
    return index < op.length ? strnlen(*text, 4 * (size_t)(op.length - index)) : 0;
}

struct spirv_op spirv_entry(const struct spirv *module, const char *name, uint32_t model)
{
    for (struct spirv_op op = {0}; spirv_next(module, &op);) {
        const char *text;
        if (op.code == OP_ENTRY_POINT && spirv_word(op, 1) == model &&
            string_at(op, 3, &text) == strlen(name) && memcmp(text, name, strlen(name)) == 0)
            return op;
    }
    return (struct spirv_op){0};
}

bool spirv_shares_stage(const struct spirv *one, const struct spirv *other)
{
    for (struct spirv_op a = {0}; spirv_next(one, &a) && !ends_preamble(a);) {
        if (a.code != OP_ENTRY_POINT)
            continue;
        for (struct spirv_op b = {0}; spirv_next(other, &b) && !ends_preamble(b);) {
            if (b.code == OP_ENTRY_POINT && spirv_word(a, 1) == spirv_word(b, 1))
                return true;
        }
    }
    return false;
}

static uint64_t hash_from(struct spirv_op op, uint32_t index)
{
    return index < op.length ? keys_hash(op.words + index, 4 * (size_t)(op.length - index)) : 0;
}

static uint64_t extend_run(uint32_t run[static 3], struct spirv_op op)
{
    run[2] = run[1];
    run[1] = run[0];
    run[0] = op.words[0];
    return keys_hash(run, 3 * sizeof *run);
}

/* A trait is a name, a constant, or three instructions in a row. None depends on an id. */
static size_t count_traits(const struct spirv *module, int32_t weight, int32_t bins[TRAIT_BINS])
{
    size_t count = 0;
    uint32_t run[3] = {0};
    for (struct spirv_op op = {0}; spirv_next(module, &op);) {
        uint64_t trait;
        if (op.code == OP_NAME)
            trait = hash_from(op, 2);
        else if (op.code == OP_MEMBER_NAME || op.code == OP_CONSTANT || op.code == OP_SPEC_CONSTANT)
            trait = hash_from(op, 3);
        else if ((*run || op.code == OP_FUNCTION) && op.code != OP_LINE && op.code != OP_NO_LINE)
            trait = extend_run(run, op);
        else
            continue;
        bins[trait % TRAIT_BINS] += weight;
        count++;
    }
    return count;
}

double spirv_distance(const struct spirv *one, const struct spirv *other)
{
    int32_t bins[TRAIT_BINS] = {0};
    size_t traits = count_traits(one, 1, bins) + count_traits(other, -1, bins), unshared = 0;
    for (size_t i = 0; i < TRAIT_BINS; i++)
        unshared += (size_t)abs(bins[i]);
    return (double)unshared / (double)traits;
}

const char *spirv_source(const uint32_t *words, size_t count, struct buffer *text)
{
    static const char *const LANGUAGES[] = {
        [1] = "glsl", [2] = "glsl", [5] = "hlsl", [10] = "wgsl", [11] = "slang"};
    const struct spirv module = {.words = (uint32_t *)words, .count = count};
    const char *language = NULL, *part;
    for (struct spirv_op op = {0}; spirv_next(&module, &op) && !ends_preamble(op);) {
        if (op.code != OP_SOURCE && op.code != OP_SOURCE_CONTINUED)
            continue;
        size_t size = string_at(op, op.code == OP_SOURCE ? 4 : 1, &part);
        if (size > 0)
            buffer_append(text, part, size);
        if (size > 0 && op.code == OP_SOURCE && op.words[1] < COUNT_OF(LANGUAGES))
            language = LANGUAGES[op.words[1]];
    }
    return language ? language : "spirv";
}
