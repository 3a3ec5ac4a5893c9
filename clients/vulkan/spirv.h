/* spirv: reads SPIR-V as far as the layer needs. It is no validator, but it is safe on any bytes.
 * Pure functions. The numbers are those of the SPIR-V specification. */
#ifndef GEAR_VULKAN_SPIRV_H
#define GEAR_VULKAN_SPIRV_H
#include <stdint.h>

#include "common/buffer.h"

enum spirv_opcode {
    OP_SOURCE_CONTINUED = 2,
    OP_SOURCE = 3,
    OP_NAME = 5,
    OP_MEMBER_NAME = 6,
    OP_LINE = 8,
    OP_EXT_INST = 12,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_TYPE_VOID = 19,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_MATRIX = 24,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_SAMPLED_IMAGE = 27,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_RUNTIME_ARRAY = 29,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FUNCTION = 33,
    OP_CONSTANT_TRUE = 41,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT = 50,
    OP_SPEC_CONSTANT_OP = 52,
    OP_FUNCTION = 54,
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_IMAGE_TEXEL_POINTER = 60,
    OP_STORE = 62,
    OP_COPY_MEMORY = 63,
    OP_IN_BOUNDS_PTR_ACCESS_CHAIN = 70,
    OP_DECORATE = 71,
    OP_MEMBER_DECORATE = 72,
    OP_COPY_OBJECT = 83,
    OP_ATOMIC_LOAD = 227,
    OP_ATOMIC_STORE = 228,
    OP_ATOMIC_XOR = 242,
    OP_NO_LINE = 317,
    OP_EXECUTION_MODE_ID = 331,
    OP_TYPE_ACCELERATION_STRUCTURE = 5341,
    OP_ATOMIC_FLOAT_ADD = 6035,
};

#define SPIRV_NONE UINT32_MAX

/* One instruction. Zero is none. */
struct spirv_op {
    const uint32_t *words; /* the first holds the opcode and the length */
    uint32_t code, length;
};

struct spirv {
    uint32_t *words;
    size_t count;
    uint64_t hash; /* of its bytes */

    struct spirv_id *ids;
    uint32_t bound;
};

/* Copies and indexes a module, once it proves whole. The caller frees *out. */
bool spirv_open(const void *bytes, size_t size, struct spirv **out, struct error *err);
void spirv_close(struct spirv *module); /* accepts NULL */

uint32_t spirv_version(const struct spirv *module); /* 0x10300 for 1.3 */

/* Steps through the instructions, from a zeroed *op. False after the last. */
bool spirv_next(const struct spirv *module, struct spirv_op *op);
uint32_t spirv_word(struct spirv_op op, uint32_t index); /* SPIRV_NONE past its end */

/* Of a type, a constant, a variable or a function. None for any other id. */
struct spirv_op spirv_definition(const struct spirv *module, uint32_t id);
bool spirv_is_used(const struct spirv *module, uint32_t variable); /* by any function */

/* The decoration's first value, 0 if it takes none, or SPIRV_NONE if it is absent. `member` is
 * SPIRV_NONE for the id itself. */
uint32_t spirv_decoration(const struct spirv *module, uint32_t id, uint32_t member,
                          uint32_t decoration);

/* The OpEntryPoint of this name and execution model, or none. */
struct spirv_op spirv_entry(const struct spirv *module, const char *name, uint32_t model);

/* How unlike two modules are: 0 if only their ids or debug lines differ, and 1 if they share no
 * name, constant or run of instructions. */
double spirv_distance(const struct spirv *one, const struct spirv *other);

bool spirv_shares_stage(const struct spirv *one, const struct spirv *other);

/* Appends the source text that a compiler embedded, as `glslang -g` does, and returns the name of
 * its language. Returns "spirv" if there is none. It needs no spirv_open. */
const char *spirv_source(const uint32_t *words, size_t count, struct buffer *text);

#endif
