/* record_page: records a WebGPU page in a browser of our own, from its launch to its end. */
#ifndef GEAR_RECORD_PAGE_H
#define GEAR_RECORD_PAGE_H
#include <stdint.h>

#include "clients/cli/browser/chrome.h"
#include "clients/cli/terminal/printer.h"

struct page_recording {
    struct chrome_options chrome;
    const char *url;
    const char *title;   /* the address without its secrets */
    const char *overlay; /* the script's text */
    int64_t patience_ns; /* for the page to draw */
    int64_t warmup_ns;   /* left out after it first draws */
    int64_t length_ns;   /* 0 records until Ctrl-C, or until the page goes away */
    bool trace;
    struct printer *notes;
};

/* Writes the whole run to `fd` as a .gear file. Whatever happens, the browser is gone on return. */
bool record_page(const struct page_recording *recording, int fd, struct error *err);

#endif
