#include "daemon/report/survey_json.h"

#include <math.h>
#include <string.h>

#include "daemon/report/columns.h"
#include "daemon/report/finding.h"
#include "daemon/report/labels.h"
#include "daemon/report/values.h"

enum {
    MOST_ODD_FINDINGS = 3,
};

static json_t *device_id(const struct survey_device *device)
{
    return device->row ? value_id(device->row) : json_string("none");
}

static struct series_label pass_name(const struct survey *survey, size_t pass)
{
    return label_series(survey->passes[pass].run, survey->passes[pass].series);
}

/* Two devices may share a GPU or a machine's name, but never both. */
static const char *device_name(const struct survey_device *device, struct buffer *name)
{
    if (device->machine && device->gpu)
        buffer_print(name, "%s (%s)", device->machine, device->gpu);
    else if (device->machine || device->gpu)
        buffer_print(name, "%s", device->machine ? device->machine : device->gpu);
    return buffer_text(name);
}

static void add_odd_device(const struct survey *survey, json_t *finding, json_t **list)
{
    if (json_is_null(finding))
        return;
    size_t index = (size_t)json_integer_value(json_object_get(finding, "device"));
    value_set(&finding, "device", device_id(&survey->devices[index]));
    value_append(list, finding);
}

json_t *report_odd_devices(const struct survey *survey, bool of_first)
{
    struct buffer texts[SURVEY_MAX_DEVICES] = {0};
    const char *names[SURVEY_MAX_DEVICES] = {0};
    for (size_t i = 0; i < survey->device_count; i++)
        names[i] = device_name(&survey->devices[i], &texts[i]);

    json_t *list = json_array();
    for (size_t i = 0; i < survey->pass_count && json_array_size(list) < MOST_ODD_FINDINGS; i++) {
        double shares[SURVEY_MAX_DEVICES];
        survey_shares(survey, i, shares);
        if (!of_first || !isnan(shares[0]))
            add_odd_device(
                survey,
                finding_odd_device(pass_name(survey, i).text, names, shares, survey->device_count),
                &list);
    }
    for (size_t i = 0; i < survey->device_count; i++)
        buffer_free(&texts[i]);
    return list;
}

static json_t *pass_value(const struct survey *survey, size_t index)
{
    const struct survey_pass *pass = &survey->passes[index];
    return value_merge(value_series_identity(pass->run, pass->series),
                       json_pack("{s:o}", "parent",
                                 pass->parent == SURVEY_NO_PASS
                                     ? json_null()
                                     : json_integer((json_int_t)pass->parent)));
}

/* A state's runs share a variant and a commit, but may lack both, or differ by uncommitted edits.
 */
static bool ran_same_code(const struct survey_state *state)
{
    for (size_t i = 0; state->count > 1 && i < state->count; i++) {
        char *const *fields = state->runs[i].run.head.fields;
        bool dirty = fields[FIELD_DIRTY] && strcmp(fields[FIELD_DIRTY], "true") == 0;
        if (!fields[FIELD_VARIANT] && (!fields[FIELD_COMMIT] || dirty))
            return false;
    }
    return true;
}

static json_t *state_value(const struct survey *survey, const struct survey_state *state)
{
    double costs[SURVEY_MAX_PASSES], shares[SURVEY_MAX_PASSES];
    for (size_t pass = 0; pass < survey->pass_count; pass++) {
        struct pass_figures figures = survey_of_state(state, pass);
        costs[pass] = figures.per_frame_ns;
        shares[pass] = figures.unaccounted_share;
    }
    json_t *runs = json_array();
    for (size_t i = 0; i < state->count; i++)
        value_append(&runs, json_string(state->runs[i].run.head.id));

    char *const *fields = state->runs[0].run.head.fields;
    size_t costliest = survey_costliest(&state->runs[0], false);
    return json_pack(
        "{s:o, s:b, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "label", value_text(state->label),
        "same_code", ran_same_code(state), "runs", runs, "variant",
        value_text(fields[FIELD_VARIANT]), "commit", value_text(fields[FIELD_COMMIT]), "timing",
        value_text(fields[FIELD_TIMING]), "noise", value_number(survey_noise(state, costliest)),
        "jitter", value_number(survey_of_state(state, costliest).jitter), "per_frame_ns",
        column_of_numbers(costs, survey->pass_count, COLUMN_WHOLE), "unaccounted_share",
        column_of_numbers(shares, survey->pass_count, COLUMN_MILLIONTHS));
}

static bool is_named(const json_t *findings, const json_t *id)
{
    for (size_t i = 0; i < json_array_size(findings); i++) {
        if (json_equal(json_object_get(json_array_get(findings, i), "device"), id))
            return true;
    }
    return false;
}

static json_t *device_value(const struct survey *survey, const struct survey_device *device,
                            const json_t *findings)
{
    json_t *states = json_array(), *id = device_id(device);
    for (size_t i = 0; i < device->state_count; i++)
        value_append(&states, state_value(survey, &device->states[i]));
    size_t pass = survey_costliest(&device->newest, true);
    return json_pack(
        "{s:o, s:o, s:o, s:I, s:I, s:o, s:o, s:b, s:o}", "id", id, "gpu", value_text(device->gpu),
        "machine", value_text(device->machine), "runs", (json_int_t)device->runs, "left_out",
        (json_int_t)device->left_out, "unaccounted_share",
        value_number(survey_of_run(&device->newest, pass).unaccounted_share), "unaccounted_pass",
        pass == SURVEY_NO_PASS ? json_null() : json_integer((json_int_t)pass), "odd",
        is_named(findings, id), "states", states);
}

json_t *report_survey(const struct survey *survey)
{
    json_t *passes = json_array(), *devices = json_array();
    json_t *findings = report_odd_devices(survey, false);
    for (size_t i = 0; i < survey->pass_count; i++)
        value_append(&passes, pass_value(survey, i));
    for (size_t i = 0; i < survey->device_count; i++)
        value_append(&devices, device_value(survey, &survey->devices[i], findings));
    return json_pack("{s:o, s:o, s:o, s:b}", "passes", passes, "findings", findings, "devices",
                     devices, "cut", survey->cut);
}
