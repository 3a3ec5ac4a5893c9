#include <stdlib.h>

#include "clients/cli/api.h"
#include "clients/cli/arguments.h"

bool invocation_connect(struct invocation *call, struct error *err)
{
    const char *url = arguments_value(call->arguments, "url");
    if (!url)
        url = getenv("SAMEGEAR_URL");
    return call->api || api_open(url && *url ? url : API_DEFAULT_URL, &call->api, err);
}
