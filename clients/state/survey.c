#include "clients/state/survey.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/state/finders.h"

void survey_lacks(struct survey *survey, const char *name, const char *gpu, const char *remedy,
                  const char *format, ...)
{
    if (survey->absence_count == SURVEY_MAX_ABSENCES)
        return;
    struct absence *absence = &survey->absences[survey->absence_count++];
    absence->name = name;
    snprintf(absence->gpu, sizeof absence->gpu, "%s", gpu);
    snprintf(absence->remedy, sizeof absence->remedy, "%s", remedy);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(absence->reason, sizeof absence->reason, format, arguments);
    va_end(arguments);
}

void survey_add(struct survey *survey, const struct sampler *sampler)
{
    if (survey->sampler_count < SURVEY_MAX_SAMPLERS) {
        survey->samplers[survey->sampler_count++] = *sampler;
        return;
    }
    survey_lacks(survey, sampler->name, sampler->gpu, "", "only the first %d GPUs are read",
                 SURVEY_MAX_SAMPLERS);
    sampler->close(sampler->context);
}

bool survey_has(const struct survey *survey, const char *name)
{
    for (size_t i = 0; i < survey->sampler_count; i++) {
        if (strcmp(survey->samplers[i].name, name) == 0)
            return true;
    }
    return false;
}

static void settle(const char **option, const char *from_environment, const char *usual)
{
    if (!*option)
        *option = from_environment && *from_environment ? from_environment : usual;
}

struct survey *survey_open(const struct survey_options *options)
{
    struct survey_options settled = options ? *options : (struct survey_options){0};
    settle(&settled.sysfs, getenv("SAMEGEAR_SYSFS"), "/sys");
    settle(&settled.nvml, getenv("SAMEGEAR_NVML"), "libnvidia-ml.so.1");
    settle(&settled.amdgpu_names, NULL, "/usr/share/libdrm/amdgpu.ids");
    struct survey *survey = calloc(1, sizeof *survey);
    if (survey)
        platform_find(survey, &settled);
    return survey;
}

void survey_close(struct survey *survey)
{
    for (size_t i = 0; survey && i < survey->sampler_count; i++)
        survey->samplers[i].close(survey->samplers[i].context);
    free(survey);
}

const struct sampler *survey_machine(const struct survey *survey)
{
    for (size_t i = 0; i < survey->sampler_count; i++) {
        if (!survey->samplers[i].gpu[0])
            return &survey->samplers[i];
    }
    return NULL;
}
