/* results: the newest figures of each benchmark, as monitoring takes them. */
#ifndef GEAR_RESULTS_H
#define GEAR_RESULTS_H
#include <stddef.h>
#include <stdint.h>

enum {
    RESULTS_MAX_RUNS = 100,
    RESULTS_MAX_PASSES = 50, /* of each run: the outermost first, and of those the costliest */

    /* Project, benchmark, gpu, machine, branch, variant and timing say what a run is the newest
     * of. Its id, its commit and its longest state follow. */
    RESULT_KEY_COUNT = 7,
    RESULT_LABEL_COUNT = RESULT_KEY_COUNT + 3,
    PASS_LABEL_COUNT = 3,  /* path, kind, track */
    PASS_FIGURE_COUNT = 4, /* median, mean, 95th percentile, cost for each frame */
};

/* What is unknown is NULL or NAN. */
struct pass_result {
    char *labels[PASS_LABEL_COUNT];
    double figures_ns[PASS_FIGURE_COUNT];
};

struct result {
    char *labels[RESULT_LABEL_COUNT];
    int64_t listed_at_ns;
    double gpu_per_frame_ns;
    struct pass_result *passes;
    size_t pass_count;
};

struct results {
    struct result *items; /* newest first */
    size_t count;
    size_t runs_left_out, passes_left_out;
};

#endif
