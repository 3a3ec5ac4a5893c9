/* awkward WORD... acts out each habit that is named, in turn. The word `abandon` exits with nothing
 * destroyed, and `reopen` goes on with a new instance and device. */
#include <string.h>

#include "app.h"

#define HABIT(name)                                                                                \
    {                                                                                              \
#name, name                                                                                \
    }

static const struct {
    const char *name;
    habit *act;
} HABITS[] = {
    HABIT(reuse),       HABIT(rerecord),       HABIT(simultaneous),
    HABIT(secondaries), HABIT(dispatches),     HABIT(labels),
    HABIT(barriers),    HABIT(submit2),        HABIT(gated),
    HABIT(two_queues),  HABIT(threads),        HABIT(families),
    HABIT(forks),       HABIT(render_passes),  HABIT(dynamic_rendering),
    HABIT(suspended),   HABIT(multiview),      HABIT(pass_secondaries),
    HABIT(backlog),     HABIT(hoard),          HABIT(crowd),
    HABIT(tower),       HABIT(steps),          HABIT(libraries),
    HABIT(endless),     HABIT(rebinds),        HABIT(shader_objects),
    HABIT(generated),   HABIT(ever_generated), HABIT(interrupted),
};

static habit *find_habit(const char *name)
{
    for (size_t i = 0; i < sizeof HABITS / sizeof *HABITS; i++)
        if (strcmp(HABITS[i].name, name) == 0)
            return HABITS[i].act;
    die("there is no habit named %s", name);
}

int main(int argc, char **argv)
{
    static struct app app;
    app_open(&app);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "abandon") == 0)
            return 0;
        if (strcmp(argv[i], "reopen") == 0) {
            app_close(&app);
            app_open(&app);
        } else {
            find_habit(argv[i])(&app);
        }
    }
    app_close(&app);
    return 0;
}
