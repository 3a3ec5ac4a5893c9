/* shaders: the app's SPIR-V modules, and the sets of them that pipelines run. Equal ones share a
 * record, which never changes and lasts as long as the process. Any thread. Each call gives NULL
 * when out of memory or past SHADERS_MAX_RECORDS. */
#ifndef GEAR_VULKAN_SHADERS_H
#define GEAR_VULKAN_SHADERS_H
#include "clients/vulkan/recording.h"
#include "clients/vulkan/spirv.h"

enum {
    SHADERS_MAX_RECORDS = 200000, /* of each kind */
    PROGRAM_MAX_STAGES = 5,
};

#define SHADER_HASH_FORMAT "%016" PRIx64
#define SHADER_HASH_BYTES sizeof "0123456789abcdef"

struct module {
    uint64_t hash; /* of its bytes */
    const char *language;
    char *source;       /* if the compiler embedded it */
    struct spirv *code; /* if it was to be kept, and is whole */
};

/* A module, with the entry point and the constants of one stage. */
struct shader {
    const struct module *module;
    const char *label; /* the module's name, or an entry point with a name of its own; or NULL */
    const char *name;  /* such as lighting@0123abcd */
    char hash[SHADER_HASH_BYTES];
};

/* The same shading in two copies, so that a buffer's marks tell how its pipeline was bound. */
struct binding {
    struct shading shading;
    const struct program *program;
    bool is_steered; /* by an experiment's arm */
};

struct program {
    struct binding plain, steered;
    const struct shader *shaders[PROGRAM_MAX_STAGES];
    size_t count;

    struct gear_shader_options options[PROGRAM_MAX_STAGES];
};

/* `name` is from the lexicon, or NULL. */
const struct module *shaders_module(const VkShaderModuleCreateInfo *info, bool keeps_code);
const struct shader *shaders_stage(const struct module *module, const char *name,
                                   const VkPipelineShaderStageCreateInfo *stage);
const struct program *shaders_program(const char *name, const struct shader *const *shaders,
                                      size_t count);

/* The program's shader from this module, or NULL. Accepts NULL for either. */
const struct shader *shaders_find(const struct program *program, const struct module *module);

static inline const struct binding *shaders_binding(const struct shading *shading)
{
    return (const struct binding *)shading;
}

#endif
