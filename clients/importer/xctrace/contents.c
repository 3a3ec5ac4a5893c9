#include <stdio.h>

#include "clients/importer/core/wall_time.h"
#include "clients/importer/xctrace/recording.h"
#include "common/fields.h"

#define LOCK_SETTING "Induced GPU Performance State"

enum {
    MAX_RUNS = 1000,
};

bool contents_open(struct recording *recording, const struct xml_element *element,
                   struct error *err)
{
    struct view name = view_of(element->name);
    if (element->depth == 1 && recording->run_count == MAX_RUNS)
        return error_limit(err, "too many runs in the trace; the limit is %d", MAX_RUNS);
    if (element->depth == 1 && !ARRAY_PUSH(recording->runs, recording->run_count))
        return error_memory(err);
    if (element->depth == 0)
        return true;
    struct contents *run = &recording->runs[recording->run_count - 1];
    recording->in_target = recording->in_target || view_is(name, "target");
    if (recording->in_target && view_is(name, "device")) {
        snprintf(run->os, sizeof run->os, "%s %s", xml_attribute(element, "platform").bytes,
                 xml_attribute(element, "os-version").bytes);
        snprintf(run->model, sizeof run->model, "%s", xml_attribute(element, "model").bytes);
    }
    if (recording->in_target && view_is(name, "process"))
        snprintf(run->target, sizeof run->target, "%s", xml_attribute(element, "pid").bytes);
    if (view_is(name, "option") && view_contains(xml_attribute(element, "key"), LOCK_SETTING))
        snprintf(run->lock, sizeof run->lock, "%s", xml_attribute(element, "value").bytes);
    return true;
}

void contents_close(struct recording *recording, const struct xml_element *element)
{
    if (element->depth == 0)
        return;
    struct contents *run = &recording->runs[recording->run_count - 1];
    struct wall_time start;
    recording->in_target = recording->in_target && strcmp(element->name, "target") != 0;
    if (strcmp(element->name, "start-date") == 0 && wall_time_read(element->text, &start))
        run->start_unix_ns = start.unix_ns;
    if (view_starts(element->text, LOCK_SETTING ": ")) {
        struct view value = view_after(element->text, strlen(LOCK_SETTING ": "));
        snprintf(run->lock, sizeof run->lock, "%.*s", VIEW_QUOTED(value));
    }
}

static bool send_lock(struct recording *recording, const char *setting, struct error *err)
{
    bool locked = view_among(view_of(setting), "minimum|medium|maximum");
    return !*setting || recording->has_lock ||
           builder_poll(recording->import->builder, STATE_LOCKED, 0, locked, err);
}

bool contents_send(struct recording *recording, const char **target, struct error *err)
{
    struct builder *builder = recording->import->builder;
    *target = NULL;
    if (recording->run_count == 0)
        return true;
    bool listed = recording->run >= 1 && (uint64_t)recording->run <= recording->run_count;
    const struct contents *run =
        &recording->runs[(listed ? (size_t)recording->run : recording->run_count) - 1];
    *target = *run->target ? run->target : NULL;
    if (run->start_unix_ns)
        builder_clock(builder, run->start_unix_ns);
    return (strlen(run->os) < 2 || builder_field(builder, field_name(FIELD_OS), run->os, err)) &&
           (!*run->model || builder_field(builder, field_name(FIELD_MACHINE), run->model, err)) &&
           send_lock(recording, run->lock, err);
}
