#include "clients/cli/outcome.h"

#include "clients/cli/api.h"
#include "clients/cli/arguments.h"
#include "clients/cli/reply.h"
#include "clients/cli/typed.h"

/* Few would mean so large a fraction, and a gate that is too loose fails silently. */
#define SURPRISING_FRACTION 0.25

bool outcome_add_threshold(struct invocation *call, struct buffer *path, struct error *err)
{
    const char *text = arguments_value(call->arguments, "threshold");
    double fraction;
    if (!text)
        return true;
    if (!typed_threshold(text, &fraction, err))
        return false;
    if (fraction >= SURPRISING_FRACTION && !strchr(text, '%'))
        print_paragraph(call->notes, STYLE_UNSURE,
                        "warning: ", "--threshold %g is %g%%; if you meant %g%%, write the sign",
                        fraction, 100 * fraction, fraction);
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", fraction);
    api_path_parameter(path, "threshold", digits);
    return true;
}

/* A gate that this release does not understand must not pass a build. */
enum exit_status outcome_status(const json_t *comparison, bool strict)
{
    const json_t *gate = json_object_get(comparison, "gate");
    if (reply_says(gate, "status", "pass"))
        return STATUS_FINE;
    if (reply_says(gate, "status", "undecided"))
        return strict ? STATUS_UNDECIDED : STATUS_FINE;
    return reply_says(gate, "status", "fail") ? STATUS_REGRESSION : STATUS_ERROR;
}
