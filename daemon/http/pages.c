#include <string.h>

#include "daemon/http/assets.h"
#include "daemon/http/routes.h"

static const struct {
    const char *ending, *content_type;
} TYPES[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

/* The dashboard is one document, which draws the page that its URL names. */
static const char *const PAGES[] = {"runs", "compare", "devices"};

static const struct asset *find_asset(const char *path)
{
    for (size_t i = 0; i < ASSET_COUNT; i++) {
        if (strcmp(ASSETS[i].path, path) == 0)
            return &ASSETS[i];
    }
    return NULL;
}

static const char *content_type(const char *path)
{
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(TYPES); i++) {
        if (strcmp(ending, TYPES[i].ending) == 0)
            return TYPES[i].content_type;
    }
    return "application/octet-stream";
}

static bool is_page(const char *path)
{
    const char *first = path + (*path == '/');
    size_t size = strcspn(first, "/");
    for (size_t i = 0; i < COUNT_OF(PAGES); i++) {
        if (strlen(PAGES[i]) == size && strncmp(first, PAGES[i], size) == 0)
            return true;
    }
    return !*first;
}

bool pages_serve(const struct request *request, struct reply *reply, struct error *err)
{
    const struct asset *asset = find_asset(request->path);
    if (!asset) {
        asset = find_asset("/index.html");
        reply->status = is_page(request->path) ? 200 : 404;
    }
    if (!asset)
        return error_set(err, "this daemon was built without its dashboard");
    reply->bytes = asset->bytes;
    reply->size = asset->size;
    reply->content_type = content_type(asset->path);
    return true;
}
