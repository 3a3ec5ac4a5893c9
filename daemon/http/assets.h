/* assets: the dashboard's files, compiled into the daemon.
 * The table is generated from web/ at build time by scripts/embed.sh. It is constant, so any
 * thread may read it. */
#ifndef GEAR_ASSETS_H
#define GEAR_ASSETS_H
#include <stddef.h>

struct asset {
    const char *path;           /* "/index.html", "/vendor/uplot.js" */
    const unsigned char *bytes; /* followed by a NUL that `size` does not count */
    size_t size;
};

/* Such as "/static/123", which documents put before each path. It changes with any file. */
extern const char ASSET_PREFIX[];
extern const struct asset ASSETS[];
extern const size_t ASSET_COUNT;
#endif
