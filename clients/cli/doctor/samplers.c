#include <math.h>

#include "clients/cli/doctor/checks.h"
#include "clients/state/survey.h"
#include "common/buffer.h"
#include "common/names.h"

static void append_value(struct buffer *list, enum state_field field, double value)
{
    buffer_print(list, "%s%s ", list->size ? ", " : "", state_name(field));
    const char *word = isnan(value) ? "unknown" : state_word(field, value);
    if (!word && state_type(field) == STATE_BOOLEAN)
        word = value != 0 ? "yes" : "no";
    if (word)
        buffer_print(list, "%s", word);
    else
        buffer_print(list, "%.5g", value);
}

static void check_sampler(struct checkup *checkup, const struct sampler *sampler)
{
    const struct sampler_reading reading = sampler_glance(sampler);
    struct buffer values = {0};
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++) {
        if (sampler->fields & SAMPLER_FIELD(field))
            append_value(&values, field, reading.values[field]);
    }
    if (*sampler->caveat)
        buffer_print(&values, "; %s", sampler->caveat);
    if (*sampler->gpu)
        checkup_add(checkup, sampler->name, CHECK_OK, "%s (--sampler %s): %s", sampler->gpu,
                    sampler->id, buffer_text(&values));
    else
        checkup_add(checkup, sampler->name, CHECK_OK, "%s", buffer_text(&values));
    buffer_free(&values);
}

void check_samplers(struct checkup *checkup)
{
    struct survey *survey = survey_open(NULL);
    if (!survey) {
        checkup_add(checkup, "samplers", CHECK_FAILED, "out of memory");
        return;
    }
    for (size_t i = 0; i < survey->sampler_count; i++)
        check_sampler(checkup, &survey->samplers[i]);
    for (const struct absence *at = survey->absences; at < survey->absences + survey->absence_count;
         at++)
        checkup_add(checkup, at->name, CHECK_ABSENT, "%s%s%s%s%s", at->gpu, *at->gpu ? ": " : "",
                    at->reason, *at->remedy ? "; " : "", at->remedy);
    survey_close(survey);
}
