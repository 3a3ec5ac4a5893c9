#include "clients/vulkan/shaders.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/lib/keys.h"
#include "clients/vulkan/layer.h"
#include "common/model.h"

/* Each maps a key to a pointer. */
static struct interned modules, stages, programs;

static void *find(struct interned *set, const void *key, size_t size)
{
    void **kept = interned_find(set, key, size);
    return kept ? *kept : NULL;
}

/* Another thread may have been first, so this need not give `record`. */
static void *add(struct interned *set, const void *key, size_t size, void *record)
{
    bool has_room = atomic_load(&set->count) < SHADERS_MAX_RECORDS;
    void **kept = has_room ? interned_add(set, key, size, &record, sizeof record) : NULL;
    if (!has_room)
        layer_warn("The app made too many different shaders, so later ones have no hashes.");
    return kept ? *kept : NULL;
}

const struct module *shaders_module(const VkShaderModuleCreateInfo *info, bool keeps_code)
{
    uint64_t hash = keys_hash(info->pCode, info->codeSize);
    struct module *kept = find(&modules, &hash, sizeof hash), *module;
    if (kept || !(module = calloc(1, sizeof *module)))
        return kept;
    struct buffer source = {0};
    module->hash = hash;
    module->language = spirv_source(info->pCode, info->codeSize / 4, &source);
    if (source.failed || source.size > MODEL_MAX_SOURCE_BYTES)
        buffer_free(&source);
    module->source = source.bytes;
    if (keeps_code)
        spirv_open(info->pCode, info->codeSize, &module->code, &(struct error){0});
    if ((kept = add(&modules, &hash, sizeof hash, module)) != module) {
        spirv_close(module->code);
        free(module->source);
        free(module);
    }
    return kept;
}

/* A sum, so that neither the order of the constants nor their packing counts. */
static uint64_t hash_constants(const VkSpecializationInfo *constants)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        uint64_t value = keys_hash((const char *)constants->pData + entry->offset, entry->size);
        sum += keys_hash((uint64_t[]){entry->constantID, value}, 2 * sizeof value);
    }
    return sum;
}

static const char *stage_name(VkShaderStageFlagBits stage)
{
    /* In the order of their bits. */
    static const char *const NAMES[] = {"vertex",   "control", "evaluation", "geometry",
                                        "fragment", "compute", "task",       "mesh"};
    for (unsigned i = 0; i < COUNT_OF(NAMES); i++) {
        if (stage == 1U << i)
            return NAMES[i];
    }
    return "shader";
}

const struct shader *shaders_stage(const struct module *module, const char *name,
                                   const VkPipelineShaderStageCreateInfo *stage)
{
    bool is_main = strcmp(stage->pName, "main") == 0;
    bool says_nothing = is_main || strcmp(stage->pName, "dawn_entry_point") == 0;
    uint64_t hash = module->hash + hash_constants(stage->pSpecializationInfo) +
                    (is_main ? 0 : keys_hash(stage->pName, strlen(stage->pName)));
    const char *label = says_nothing ? name : lexicon_name(&layer.lexicon, stage->pName);
    const uint64_t key[] = {hash, (uintptr_t)label, stage->stage};
    struct shader *kept = find(&stages, key, sizeof key), *shader;
    const char *stem = label ? label : stage_name(stage->stage);
    size_t name_bytes = strlen(stem) + SHADER_HASH_BYTES;
    if (kept || !(shader = malloc(sizeof *shader + name_bytes)))
        return kept;
    *shader = (struct shader){.module = module, .label = label, .name = (char *)(shader + 1)};
    snprintf(shader->hash, sizeof shader->hash, SHADER_HASH_FORMAT, hash);
    snprintf((char *)(shader + 1), name_bytes, "%s@%.8s", stem, shader->hash);
    if ((kept = add(&stages, key, sizeof key, shader)) != shader)
        free(shader);
    return kept;
}

const struct program *shaders_program(const char *name, const struct shader *const *shaders,
                                      size_t count)
{
    const void *key[1 + PROGRAM_MAX_STAGES] = {name};
    for (size_t i = 0; i < count; i++)
        key[1 + i] = shaders[i];
    struct program *kept = find(&programs, key, sizeof key), *program;
    if (kept || !(program = calloc(1, sizeof *program)))
        return kept;
    for (size_t i = 0; i < count; i++) {
        program->shaders[program->count++] = shaders[i];
        program->options[i] = (struct gear_shader_options){
            .name = shaders[i]->name,
            .language = shaders[i]->module->language,
            .source = shaders[i]->module->source,
            .hash = shaders[i]->hash,
        };
    }
    const struct shading shading = {name, program->options, count};
    program->plain = (struct binding){shading, program, false};
    program->steered = (struct binding){shading, program, true};
    if ((kept = add(&programs, key, sizeof key, program)) != program)
        free(program);
    return kept;
}

const struct shader *shaders_find(const struct program *program, const struct module *module)
{
    for (size_t i = 0; program && i < program->count; i++) {
        if (program->shaders[i]->module == module)
            return program->shaders[i];
    }
    return NULL;
}
