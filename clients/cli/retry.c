#include "clients/cli/retry.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "clients/cli/interrupt.h"
#include "clients/cli/terminal/printer.h"
#include "common/system.h"
#include "common/units.h"

#define FIRST_WAIT_NS (200 * NS_PER_MS)

enum {
    DEFAULT_RETRIES = 7,
    RETRIES_OF_ABSENCE = 2, /* enough for `samegeard & samegear ...` */
    MOST_DOUBLINGS = 6,
    PATIENCE_S = 60,
    POLL_MS = 20,
};

bool retry_policy_read(struct retry_policy *out, struct error *err)
{
    const char *text = getenv("SAMEGEAR_RETRIES");
    *out = (struct retry_policy){.most = DEFAULT_RETRIES};
    if (!text || !*text)
        return true;
    if (strlen(text) > 2 || text[strspn(text, "0123456789")])
        return error_input(err, "SAMEGEAR_RETRIES is \"%.80s\"; use a whole number up to 99", text);
    *out = (struct retry_policy){.most = (int)strtol(text, NULL, 10), .is_chosen = true};
    return true;
}

/* Scattered, so that the jobs which one restart has hit do not all come back at once. */
static int64_t backoff_ns(int made)
{
    int64_t longest_ns = FIRST_WAIT_NS << (made < MOST_DOUBLINGS ? made : MOST_DOUBLINGS);
    return longest_ns - (int64_t)(system_random_id() % (uint64_t)(longest_ns / 4));
}

static void tell(const char *failure, int64_t wait_ns)
{
    struct printer notes = printer_open(stderr);
    if (notes.terminal) /* a progress bar may be there */
        print_erase(&notes);
    print_paragraph(&notes, STYLE_UNSURE, "warning: ", "%s; trying again in %s", failure,
                    duration_text((double)wait_ns).text);
    printer_close(&notes);
}

bool retry_wait(struct retry *retry, const struct retry_policy *policy,
                const struct passing_failure *failure)
{
    int64_t now_ns = system_monotonic_ns();
    if (retry->made == 0)
        retry->first_failure_ns = now_ns;
    bool is_brief = failure->is_absence && !policy->is_chosen;
    bool is_late = !policy->is_chosen && now_ns - retry->first_failure_ns > PATIENCE_S * NS_PER_S;
    if (retry->made >= (is_brief ? RETRIES_OF_ABSENCE : policy->most) || is_late ||
        failure->retry_after_s > PATIENCE_S || interrupt_came())
        return false;

    int64_t wait_ns = backoff_ns(retry->made++);
    if (failure->retry_after_s > 0)
        wait_ns += failure->retry_after_s * NS_PER_S;
    if (!is_brief)
        tell(failure->text, wait_ns);
    while (system_monotonic_ns() < now_ns + wait_ns && !interrupt_came())
        poll(NULL, 0, POLL_MS);
    return !interrupt_came();
}
