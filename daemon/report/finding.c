#include "daemon/report/finding.h"

#include "common/utf8.h"
#include "daemon/report/values.h"

void finding_add(json_t **list, const char *type, struct buffer *text, const struct run *run,
                 size_t series, json_t *data)
{
    json_t *head = json_pack("{s:s, s:o, s:o*}", "type", type, "text",
                             text->failed ? NULL : value_text(buffer_text(text)), "series",
                             series == NO_SERIES ? NULL : finding_series(run, series));
    value_append(list, value_merge(head, data));
    buffer_free(text);
}

struct short_name finding_name(const struct run *run, size_t series)
{
    static const char CUT[] = "…";
    struct short_name out = {{0}};
    const char *name = run->series[series].name;
    size_t size = strlen(name),
           kept = utf8_repair(name, size, out.text, sizeof out.text - sizeof CUT);
    if (kept < size)
        memcpy(out.text + kept, CUT, sizeof CUT);
    return out;
}

json_t *finding_frame(int64_t frame)
{
    return frame < 0 ? json_null() : json_integer(frame);
}

json_t *finding_series(const struct run *run, size_t series)
{
    return series == NO_SERIES ? json_null() : value_id(run->series[series].row);
}

size_t finding_top(const struct run *run, const struct summary *summary,
                   double (*score)(const struct run *, const struct summary *, size_t series),
                   size_t *out, size_t most)
{
    size_t count = 0;
    for (size_t series = 0; series < run->series_count; series++) {
        double own = score(run, summary, series);
        size_t at = count;
        for (; own > 0 && at > 0 && score(run, summary, out[at - 1]) < own; at--)
            if (at < most)
                out[at] = out[at - 1];
        if (own > 0 && at < most) {
            out[at] = series;
            count += count < most;
        }
    }
    return count;
}
