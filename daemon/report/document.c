#include "daemon/report/document.h"

#include <string.h>

#include "daemon/report/summary_json.h"
#include "daemon/report/values.h"

bool document_print(const struct run *run, const struct summary *summary, struct buffer *out)
{
    json_t *head = report_summary(run, summary);
    json_t *series = json_incref(json_object_get(head, "series"));
    bool ok = series && json_object_del(head, "series") == 0;
    if (ok) {
        value_print(head, out);
        buffer_print(out, "\n\"series\":");
        value_print(series, out);
    }
    json_decref(series);
    json_decref(head);
    return ok && !out->failed;
}

json_t *document_read(const struct buffer *text, struct buffer *members)
{
    size_t head_size = strcspn(buffer_text(text), "\n");
    if (head_size == text->size)
        return NULL;
    buffer_append(members, text->bytes + head_size + 1, text->size - head_size - 1);
    return members->failed ? NULL : json_loadb(text->bytes, head_size, 0, NULL);
}
