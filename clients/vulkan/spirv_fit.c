#include "clients/vulkan/spirv_fit.h"

#include <inttypes.h>
#include <stdio.h>

#include "clients/lib/keys.h"

enum storage {
    STORAGE_UNIFORM_CONSTANT = 0,
    STORAGE_INPUT = 1,
    STORAGE_UNIFORM = 2,
    STORAGE_OUTPUT = 3,
    STORAGE_PUSH_CONSTANT = 9,
    STORAGE_BUFFER = 12,
};

enum decoration {
    SPEC_ID = 1,
    BUFFER_BLOCK = 3,
    ARRAY_STRIDE = 6,
    BUILT_IN = 11,
    LOCATION = 30,
    COMPONENT = 31,
    BINDING = 33,
    DESCRIPTOR_SET = 34,
    OFFSET = 35,
};

enum {
    BUILT_IN_WORKGROUP_SIZE = 25,
    MODE_LOCAL_SIZE = 17,
    MODE_LOCAL_SIZE_ID = 38,
    MOST_TYPE_VISITS = 1024, /* for one variable; a damaged type may hold itself */
    MOST_CAPABILITIES = 128,
    PLACE_BYTES = 48,
};

/* A variable through which a shader meets the app, or the stage beside it. */
struct port {
    enum storage storage;
    uint32_t place[2]; /* set and binding, or location and component */
    uint64_t shape;    /* must be equal */
    uint64_t extent;   /* bytes of a block; may shrink */
    bool is_used;
};

struct walk {
    const struct spirv *module;
    unsigned visits;
};

static uint32_t decoration_of(const struct spirv *module, uint32_t id, enum decoration decoration)
{
    return spirv_decoration(module, id, SPIRV_NONE, decoration);
}

static uint64_t mix(uint64_t a, uint64_t b)
{
    return keys_hash((uint64_t[]){a, b}, 2 * sizeof a);
}

/* A specialization constant counts with its id, above its default. */
static uint64_t constant_of(const struct spirv *module, uint32_t id)
{
    struct spirv_op op = spirv_definition(module, id);
    if (op.code == OP_SPEC_CONSTANT)
        return (decoration_of(module, id, SPEC_ID) + UINT64_C(1)) << 32 | spirv_word(op, 3);
    return op.code == OP_CONSTANT ? spirv_word(op, 3) : 1;
}

static struct spirv_op visit(struct walk *walk, uint32_t type)
{
    return spirv_definition(walk->module, walk->visits++ < MOST_TYPE_VISITS ? type : 0);
}

/* Equal for equal types in any two modules, whatever their ids. */
static uint64_t shape_of(struct walk *walk, uint32_t type)
{
    struct spirv_op op = visit(walk, type);
    uint64_t shape = op.code;
    bool holds_type = op.code >= OP_TYPE_VECTOR && op.code <= OP_TYPE_STRUCT;
    for (uint32_t i = 2; i < op.length; i++) {
        if (op.code == OP_TYPE_STRUCT || (holds_type && i == 2))
            shape = mix(shape, shape_of(walk, op.words[i]));
        else if (op.code == OP_TYPE_ARRAY)
            shape = mix(shape, constant_of(walk->module, op.words[i]));
        else
            shape = mix(shape, op.words[i]);
    }
    return shape;
}

static uint64_t extent_of(struct walk *walk, uint32_t type);

static uint64_t extent_of_struct(struct walk *walk, struct spirv_op op)
{
    uint64_t extent = 0;
    for (uint32_t i = 2; i < op.length && walk->visits < MOST_TYPE_VISITS; i++) {
        uint32_t offset = spirv_decoration(walk->module, op.words[1], i - 2, OFFSET);
        uint64_t end = offset + extent_of(walk, op.words[i]);
        extent = end > extent ? end : extent;
    }
    return extent;
}

/* An array of no stated length counts as one element. */
static uint64_t extent_of(struct walk *walk, uint32_t type)
{
    struct spirv_op op = visit(walk, type);
    switch (op.code) {
    case OP_TYPE_INT:
    case OP_TYPE_FLOAT:
        return spirv_word(op, 2) / 8;
    case OP_TYPE_VECTOR:
    case OP_TYPE_MATRIX:
        return spirv_word(op, 3) * extent_of(walk, spirv_word(op, 2));
    case OP_TYPE_ARRAY:
        return decoration_of(walk->module, type, ARRAY_STRIDE) *
               (constant_of(walk->module, spirv_word(op, 3)) & UINT32_MAX);
    case OP_TYPE_RUNTIME_ARRAY:
        return decoration_of(walk->module, type, ARRAY_STRIDE);
    case OP_TYPE_STRUCT:
        return extent_of_struct(walk, op);
    default:
        return sizeof(uint64_t); /* a device address */
    }
}

/* Before SPIR-V 1.3, a storage buffer is a uniform with a decoration. */
static void describe_block(struct walk *walk, uint32_t type, struct port *port)
{
    struct spirv_op op = spirv_definition(walk->module, type);
    if (op.code == OP_TYPE_ARRAY)
        port->shape = constant_of(walk->module, spirv_word(op, 3));
    if (op.code == OP_TYPE_ARRAY || op.code == OP_TYPE_RUNTIME_ARRAY)
        type = spirv_word(op, 2);
    if (decoration_of(walk->module, type, BUFFER_BLOCK) != SPIRV_NONE)
        port->storage = STORAGE_BUFFER;
    port->extent = extent_of(walk, type);
}

static bool is_varying(const struct port *port)
{
    return port->storage == STORAGE_INPUT || port->storage == STORAGE_OUTPUT;
}

static bool read_port(const struct spirv *module, struct spirv_op op, struct port *port)
{
    uint32_t id = spirv_word(op, 2), storage = spirv_word(op, 3);
    if (op.code != OP_VARIABLE ||
        (storage > STORAGE_OUTPUT && storage != STORAGE_PUSH_CONSTANT && storage != STORAGE_BUFFER))
        return false;
    struct walk walk = {.module = module};
    uint32_t type = spirv_word(spirv_definition(module, op.words[1]), 3);
    *port = (struct port){.storage = storage, .is_used = spirv_is_used(module, id)};
    port->place[0] = decoration_of(module, id, is_varying(port) ? LOCATION : DESCRIPTOR_SET);
    port->place[1] = decoration_of(module, id, is_varying(port) ? COMPONENT : BINDING);
    if (is_varying(port) || storage == STORAGE_UNIFORM_CONSTANT)
        port->shape = shape_of(&walk, type);
    else
        describe_block(&walk, type, port);
    return !is_varying(port) || port->place[0] != SPIRV_NONE; /* or it is built in */
}

/* What the app's shader only declares need not be in its layout, nor bound. */
static bool has_port(const struct spirv *module, const struct port *wanted)
{
    for (struct spirv_op op = {0}; spirv_next(module, &op) && op.code != OP_FUNCTION;) {
        struct port port;
        if (read_port(module, op, &port) && port.storage == wanted->storage &&
            port.place[0] == wanted->place[0] && port.place[1] == wanted->place[1] &&
            port.shape == wanted->shape && port.extent >= wanted->extent &&
            (port.is_used || port.storage == STORAGE_OUTPUT))
            return true;
    }
    return false;
}

static bool refuse_port(const struct port *port, struct error *err)
{
    char place[PLACE_BYTES] = "its push constants";
    if (is_varying(port))
        snprintf(place, sizeof place, "its %s at location %" PRIu32,
                 port->storage == STORAGE_INPUT ? "input" : "output", port->place[0]);
    else if (port->storage != STORAGE_PUSH_CONSTANT)
        snprintf(place, sizeof place, "set %" PRIu32 ", binding %" PRIu32, port->place[0],
                 port->place[1]);
    return error_input(err,
                       "it differs from the app's shader in %s. The app supplies only what its "
                       "own shader uses, so keep each binding, type and size",
                       place);
}

static bool check_ports(const struct spirv *module, const struct spirv *other, bool only_outputs,
                        struct error *err)
{
    for (struct spirv_op op = {0}; spirv_next(module, &op) && op.code != OP_FUNCTION;) {
        struct port port;
        if (read_port(module, op, &port) && port.is_used &&
            (!only_outputs || port.storage == STORAGE_OUTPUT) && !has_port(other, &port))
            return refuse_port(&port, err);
    }
    return true;
}

static uint64_t workgroup_of_constants(const struct spirv *module, struct spirv_op op)
{
    uint64_t size = 0;
    for (uint32_t i = 3; i < 6; i++)
        size = mix(size, constant_of(module, spirv_word(op, i)));
    return size;
}

/* The built-in constant, which comes last, overrides the execution mode. */
static uint64_t workgroup_of(const struct spirv *module, struct spirv_op entry)
{
    uint64_t size = 0;
    for (struct spirv_op op = {0}; spirv_next(module, &op);) {
        bool is_own = spirv_word(op, 1) == spirv_word(entry, 2);
        uint32_t what = spirv_word(op, 2);
        if (op.code == OP_EXECUTION_MODE && is_own && what == MODE_LOCAL_SIZE)
            size = mix(mix(mix(0, spirv_word(op, 3)), spirv_word(op, 4)), spirv_word(op, 5));
        if (op.code == OP_EXECUTION_MODE_ID && is_own && what == MODE_LOCAL_SIZE_ID)
            size = workgroup_of_constants(module, op);
        if (op.code == OP_DECORATE && what == BUILT_IN &&
            spirv_word(op, 3) == BUILT_IN_WORKGROUP_SIZE)
            size = workgroup_of_constants(module, spirv_definition(module, op.words[1]));
    }
    return size;
}

/* 0 if no specialization constant has this number. */
static uint64_t shape_of_constant(const struct spirv *module, uint32_t number)
{
    for (struct spirv_op op = {0}; spirv_next(module, &op);) {
        if (op.code == OP_DECORATE && spirv_word(op, 2) == SPEC_ID && spirv_word(op, 3) == number)
            return shape_of(&(struct walk){.module = module},
                            spirv_word(spirv_definition(module, op.words[1]), 1));
    }
    return 0;
}

/* The app gives each of its constants as so many bytes. */
static bool check_constants(const struct spirv *edit, const struct spirv *own, struct error *err)
{
    for (struct spirv_op op = {0}; spirv_next(edit, &op);) {
        if (op.code != OP_DECORATE || spirv_word(op, 2) != SPEC_ID)
            continue;
        uint64_t shape = shape_of_constant(own, spirv_word(op, 3));
        if (shape && shape != shape_of_constant(edit, spirv_word(op, 3)))
            return error_input(err,
                               "its specialization constant %" PRIu32 " has another type than in "
                               "the app's shader. The app supplies its value, so keep the type",
                               spirv_word(op, 3));
    }
    return true;
}

void spirv_support_add(struct spirv_support *support, uint32_t capability)
{
    if (capability < MOST_CAPABILITIES)
        support->capabilities[capability / 64] |= UINT64_C(1) << capability % 64;
}

static bool is_supported(const struct spirv *own, const struct spirv_support *support,
                         uint32_t capability)
{
    for (struct spirv_op op = {0}; spirv_next(own, &op) && op.code == OP_CAPABILITY;) {
        if (spirv_word(op, 1) == capability)
            return true;
    }
    return capability < MOST_CAPABILITIES &&
           support->capabilities[capability / 64] >> capability % 64 & 1;
}

static bool check_support(const struct spirv *edit, const struct spirv *own,
                          const struct spirv_support *support, struct error *err)
{
    uint32_t version = spirv_version(edit);
    if (version > spirv_version(own) && version > support->version)
        return error_input(err,
                           "it is SPIR-V %" PRIu32 ".%" PRIu32 ", too new for the app's version of "
                           "Vulkan. Compile it for the same target as the app's shader",
                           version >> 16, version >> 8 & 0xff);
    for (struct spirv_op op = {0}; spirv_next(edit, &op);) {
        if (op.code == OP_CAPABILITY && !is_supported(own, support, spirv_word(op, 1)))
            return error_input(err,
                               "it needs SPIR-V capability %" PRIu32 ", which the app's shader "
                               "does not, and which the app is not known to have enabled",
                               spirv_word(op, 1));
    }
    return true;
}

bool spirv_fits(const struct spirv *edit, const struct spirv *own, const struct spirv_use *use,
                struct error *err)
{
    struct spirv_op entry = spirv_entry(edit, use->entry, use->model);
    if (!entry.words)
        return error_input(err,
                           "it has no entry point \"%s\" for the stage that the app uses. Keep "
                           "the shader's stage and the name",
                           use->entry);
    if (workgroup_of(edit, entry) != workgroup_of(own, spirv_entry(own, use->entry, use->model)))
        return error_input(err, "its workgroup size differs. The app still dispatches as many "
                                "groups, so keep the size, or compare two builds with `ab`");
    return check_support(edit, own, &use->support, err) && check_constants(edit, own, err) &&
           check_ports(edit, own, false, err) && check_ports(own, edit, true, err);
}
