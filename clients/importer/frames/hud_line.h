/* hud_line: the parts of one line of the Metal HUD's log, which reads
 *
 *     2026-01-02 03:04:05.678 app[1234:5678] metal-HUD: FRAME,MEMORY,MEMORY,INTERVAL,GPU,... */
#ifndef GEAR_HUD_LINE_H
#define GEAR_HUD_LINE_H
#include "clients/importer/core/wall_time.h"

/* The views point into the line. */
struct hud_line {
    struct wall_time time; /* zero if it has none */
    struct view name, id;  /* of the process; empty if it has none */
    int64_t counter;
    struct view pairs; /* ",INTERVAL,GPU,..." */
};

/* Where "metal-HUD: " and a digit first stand, or NULL. */
const char *hud_line_find(struct view text);

/* `mark` is from hud_line_find. False if the three leading numbers are not there. */
bool hud_line_read(struct view line, const char *mark, struct hud_line *out);

/* Consumes the next pair, if there is a whole one. The HUD writes 0 for what it did not measure,
 * which becomes DURATION_LOST. */
bool hud_line_pair(struct view *pairs, int64_t *interval_ns, int64_t *gpu_ns);

#endif
