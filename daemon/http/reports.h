/* reports: answers with a comparison as Markdown, JUnit or HTML, for every route that makes one. */
#ifndef GEAR_HTTP_REPORTS_H
#define GEAR_HTTP_REPORTS_H
#include "daemon/http/exchange.h"
#include "daemon/report/sheet/sheet.h"

#define REPORT_PARAMETERS "format, reports, links, label, report_strict"

struct report_order {
    unsigned body, members; /* the formats asked for, as bits */
    struct sheet_options options;
};

bool reports_takes(const char *key); /* whether it is one of REPORT_PARAMETERS */

/* Call this first, so that a bad parameter is refused before any work. */
bool reports_read(const struct request *request, struct report_order *out, struct error *err);

/* Call this last. `document` is reply->json, or a member of it. The reports are added to
 * reply->json, or one takes its place; the status stays. */
bool reports_answer(const struct request *request, const struct report_order *order,
                    const json_t *document, struct reply *reply, struct error *err);

#endif
