#include <errno.h>
#include <stdlib.h>

#include "clients/cli/api.h"
#include "clients/cli/arguments.h"
#include "clients/cli/interrupt.h"

bool invocation_connect(struct invocation *call, struct error *err)
{
    const char *url = arguments_value(call->arguments, "url");
    if (!url)
        url = getenv("SAMEGEAR_URL");
    return call->api || api_open(url && *url ? url : API_DEFAULT_URL, &call->api, err);
}

void invocation_report(struct invocation *call, const struct error *err)
{
    /* Whoever pressed Ctrl-C, or piped us into head, needs no telling. */
    if (interrupt_came() || call->out->failure == EPIPE)
        return;
    if (call->json) {
        json_t *failure = api_failure_json(err);
        print_json(call->out, failure);
        json_decref(failure);
    }
    printer_show(call->out);
    print_paragraph(call->notes, STYLE_BAD, "samegear: ", "%s", err->message);
}
