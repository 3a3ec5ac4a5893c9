/* finders: what survey_open is made of. Each adds its samplers to a survey, or says why not. */
#ifndef GEAR_FINDERS_H
#define GEAR_FINDERS_H
#include "clients/state/survey.h"

/* Takes the sampler over, even when the survey is full. */
void survey_add(struct survey *survey, const struct sampler *sampler);

/* Adds an absence, whose reason is the formatted text. */
void survey_lacks(struct survey *survey, const char *name, const char *gpu, const char *remedy,
                  const char *format, ...) PRINTF_LIKE(5);

bool survey_has(const struct survey *survey, const char *name);

/* Runs the finders that suit this system. Here and below, every option is set. */
void platform_find(struct survey *survey, const struct survey_options *options);

void machine_find(struct survey *survey);
void nvml_find(struct survey *survey, const struct survey_options *options);

/* After nvml_find, since it also lists the GPUs that nothing can read. */
void sysfs_find(struct survey *survey, const struct survey_options *options);

#endif
