#include "clients/cli/credential.h"

#include <stdlib.h>

#define VARIABLE "SAMEGEAR_TOKEN"

bool credential_read(struct token *out, struct error *err)
{
    const char *text = getenv(VARIABLE);
    return token_parse(text ? text : "", out, err) || error_at(err, VARIABLE);
}

void credential_withhold(void)
{
    unsetenv(VARIABLE);
}
