#include "clients/cli/api.h"
#include "clients/cli/command.h"
#include "clients/cli/views/list_views.h"

static bool run_devices(struct invocation *call, struct error *err)
{
    struct buffer path = {0};
    buffer_print(&path, "/devices");
    json_t *list = NULL;
    bool ok = invocation_connect(call, err) && api_call(call->api, "GET", &path, &list, err);
    const json_t *devices = json_object_get(list, "devices");
    if (ok && call->json)
        print_json(call->out, list);
    else if (json_array_size(devices) > 0)
        list_view_devices(call->out, devices);
    else if (ok)
        print_paragraph(call->notes, STYLE_PLAIN, "", LIST_VIEW_EMPTY);
    json_decref(list);
    buffer_free(&path);
    return ok;
}

const struct command COMMAND_DEVICES = {
    .name = "devices",
    .operands = "",
    .summary = "list devices, and the states that they ran in",
    .about = "Lists the devices that have runs, and how many of those were in each performance "
             "state. `samegear runs` takes a device's id as --device, and a state as --state.",
    .examples = "samegear devices",
    .run = run_devices,
};
