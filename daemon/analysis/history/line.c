#include "daemon/analysis/history/line.h"

#include <stdlib.h>

void lines_found_free(struct lines_found *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        const struct history_line *line = &lines->items[i];
        char *texts[] = {line->project, line->benchmark, line->branch,
                         line->variant, line->gpu,       line->machine};
        for (size_t k = 0; k < COUNT_OF(texts); k++)
            free(texts[k]);
    }
    free(lines->items);
    *lines = (struct lines_found){0};
}

void line_runs_free(struct line_runs *runs)
{
    for (size_t i = 0; i < runs->count; i++) {
        run_head_free(&runs->entries[i].run.head);
        buffer_free(&runs->entries[i].run.digest);
        free(runs->entries[i].state);
    }
    for (size_t i = 0; i < runs->state_count; i++)
        free(runs->states[i]);
    for (size_t i = 0; i < runs->acceptance_count; i++) {
        free(runs->acceptances[i].from);
        free(runs->acceptances[i].to);
        free(runs->acceptances[i].note);
    }
    free(runs->entries);
    free((void *)runs->states);
    free(runs->acceptances);
    *runs = (struct line_runs){0};
}
