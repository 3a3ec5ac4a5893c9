/* line: the runs that can share a history. They are complete and clean, name a commit, and have one
 * project, benchmark, device, branch and variant. These structs own what they point to. */
#ifndef GEAR_HISTORY_LINE_H
#define GEAR_HISTORY_LINE_H
#include "daemon/analysis/history/chronicle.h"

struct history_line {
    char *project, *benchmark;
    char *branch, *variant, *gpu, *machine; /* each may be NULL */
    int64_t device, commits;
};

struct lines_found {
    struct history_line *items;
    size_t count;
};

struct line_runs {
    struct entry *entries; /* newest first */
    size_t count;
    size_t pending; /* large runs that have no summary yet */
    bool cut;       /* there are older runs */

    char **states; /* the labels to choose from */
    size_t state_count;
    struct acceptance *acceptances;
    size_t acceptance_count;
};

void lines_found_free(struct lines_found *lines);
void line_runs_free(struct line_runs *runs);

#endif
