#include <fnmatch.h>
#include <string.h>

#include "daemon/http/assets.h"
#include "daemon/http/routes.h"

static const struct {
    const char *ending, *content_type;
} TYPES[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".mjs", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

/* Any of these documents can draw every page. They differ in the modules that they preload. */
static const struct {
    const char *pattern, *document;
} PAGES[] = {
    {"/", "/runs.html"},
    {"/runs/*/timeline*", "/timeline.html"},
    {"/runs/?*", "/run.html"},
    {"/runs", "/runs.html"},
    {"/runs/", "/runs.html"},
    {"/compare", "/compare.html"},
    {"/compare/", "/compare.html"},
    {"/devices", "/devices.html"},
    {"/devices/", "/devices.html"},
    {"/history", "/history.html"},
    {"/history/", "/history.html"},
};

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

static const struct asset *find_document(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(PAGES); i++) {
        if (fnmatch(PAGES[i].pattern, path, 0) == 0)
            return find_asset(PAGES[i].document);
    }
    return NULL;
}

bool pages_is_public(const char *path)
{
    return strncmp(path, "/overlay", strlen("/overlay")) == 0 && find_asset(path);
}

bool pages_serve(const struct request *request, struct reply *reply, struct error *err)
{
    size_t prefix_size = strlen(ASSET_PREFIX);
    bool prefixed = strncmp(request->path, ASSET_PREFIX, prefix_size) == 0;
    const struct asset *asset = find_asset(request->path + (prefixed ? prefix_size : 0));
    reply->immutable = asset && prefixed;
    if (!asset && !(asset = find_document(request->path))) {
        asset = find_asset("/index.html");
        reply->status = 404;
    }
    if (!asset)
        return error_set(err, "this daemon was built without its dashboard");
    /* The document is the same for all. For a stranger it draws the login in the page's place. */
    if (strstr(asset->path, ".html") && request->visitor.standing < VISITOR_READER)
        access_challenge(reply);
    reply->reader = pages_is_public(request->path) ? "*" : NULL;
    reply->bytes = asset->bytes;
    reply->size = asset->size;
    reply->content_type = content_type(asset->path);
    return true;
}
