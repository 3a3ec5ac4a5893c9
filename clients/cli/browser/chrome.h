/* chrome: a browser of our own, with a scratch profile and the flags that timing needs. It opens no
 * window by itself, and quits when its DevTools pipe closes, however we end. Main thread only. */
#ifndef GEAR_CHROME_H
#define GEAR_CHROME_H
#include "common/buffer.h"
#include "common/child.h"

struct chrome_options {
    const char *program;
    bool headless;
    bool software;            /* SwiftShader instead of a GPU */
    const char *const *flags; /* the user's, which come last */
    size_t flag_count;
};

/* Zero is closed. The side pipes of `child` carry the DevTools protocol. */
struct chrome {
    struct child child;
    struct buffer folder;
    struct buffer log; /* the end of its stderr */
};

/* Close it even after a failure. */
bool chrome_open(const struct chrome_options *options, struct chrome *chrome, struct error *err);

/* Ends every process of the browser, and removes all that they wrote. */
void chrome_close(struct chrome *chrome);

/* Call it whenever its stderr can be read, or the browser would stall. False at the end. */
bool chrome_read_log(struct chrome *chrome);

/* The line of its stderr that best says why it quit; "" if there is none. It lasts until the next
 * call on `chrome`. */
const char *chrome_last_words(struct chrome *chrome);

#endif
