#include "clients/state/finders.h"

void platform_find(struct survey *survey, const struct survey_options *options)
{
    nvml_find(survey, options);
    sysfs_find(survey, options);
}
