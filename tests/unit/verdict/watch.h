/* watch: follows made-up interleaved runs as they grow, as a panel does, and notes what it is told.
 */
#ifndef GEAR_TEST_WATCH_H
#define GEAR_TEST_WATCH_H
#include "tests/unit/verdict/simulate.h"

/* The run holds a frame time, which arrives at once, and two passes, whose readings come late. */
struct scene {
    const char *name;
    double pass_ns;
    double noise, correlation; /* of the logarithm of a pass's cost */
    double stalls;             /* the share of readings that are 2 to 100 times too long */
    double lost;               /* the share that is lost */
    int64_t tick_ns;
    double starved; /* the share of frames in spells when work loses the CPU about every 3 ms */
};

enum {
    SCENE_QUIET,
    SCENE_DRIFTING,
    SCENE_COARSE,
    SCENE_SOFTWARE,
    SCENE_STARVED,
    SCENE_COUNT,
};
extern const struct scene SCENES[SCENE_COUNT];

struct watch {
    const struct scene *scene;
    double change; /* of the first pass, in the modified arm */
    double threshold;
    size_t frames;
    bool plain; /* look without `sequential` */
    bool until_settled;
    double side_effect; /* on the second pass, in the frame after a modified one */
    bool names_shader;  /* the run says that the first pass was swapped */
};

/* The first four are about any look. */
struct seen {
    bool alarm;        /* the whole was faster or slower */
    bool wrong_way;    /* the whole was, against the change */
    bool row_alarm;    /* the first pass was */
    bool missed;       /* the first pass's interval did not hold its true change */
    size_t settled_at; /* the frame of the first settled look, or 0 */
    int settled_as;    /* its enum verdict */
    int stopped_as;    /* with until_settled: the verdict once the frames under way are in too */
};

/* Looks every few blocks at first, and then whenever the run has grown by a twentieth. */
struct seen watch_run(const struct watch *watch, struct dice *dice);

#endif
