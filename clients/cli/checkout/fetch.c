#include "clients/cli/checkout/fetch.h"

#include <string.h>

#include "clients/cli/interrupt.h"

/* A renderer's history can hold gigabytes of assets, and most branches are young. */
#define FIRST_DEPTH "--depth=32"
static const char *const DEEPENINGS[] = {"--deepen=32", "--deepen=256", "--deepen=1024",
                                         "--unshallow"};

const char *fetcher_remote(struct fetcher *fetcher)
{
    struct buffer list = {0};
    struct error ignored;
    buffer_print(&list, "\n");
    if (!*fetcher->remote && GIT(&list, &ignored, "remote")) {
        const char *name = strstr(list.bytes, "\norigin\n") ? "origin" : list.bytes + 1;
        snprintf(fetcher->remote, sizeof fetcher->remote, "%.*s", (int)strcspn(name, "\n"), name);
    }
    buffer_free(&list);
    return fetcher->remote;
}

static bool run_fetch(const struct fetcher *fetcher, const char *depth, const char *commit,
                      struct error *err)
{
    const char *words[10] = {"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"};
    size_t count = 4;
    struct buffer refspec = {0}, output = {0};
    if (depth)
        words[count++] = depth;
    words[count++] = "--";
    words[count++] = fetcher->remote;
    if (fetcher->branch) {
        buffer_print(&refspec, "+refs/heads/%s:refs/remotes/%s/%s", fetcher->branch,
                     fetcher->remote, fetcher->branch);
        words[count++] = buffer_text(&refspec);
    }
    words[count] = commit;
    bool ok = git_run(words, &output, err);
    buffer_free(&refspec);
    buffer_free(&output);
    return ok;
}

/* The commit may never have been pushed, or the server may serve only by name. */
static bool fetch(struct fetcher *fetcher, const char *depth, const char *commit)
{
    if (fetcher->is_stopped || !*fetcher_remote(fetcher))
        return false;
    print_paragraph(fetcher->notes, STYLE_DIM, "", "Fetching %s from %s%s%s",
                    fetcher->branch ? fetcher->branch : "history", fetcher->remote,
                    depth ? " with " : "", depth ? depth : "");
    struct error err;
    fetcher->is_stopped = !(commit && run_fetch(fetcher, depth, commit, &err)) &&
                          !run_fetch(fetcher, depth, NULL, &err);
    if (fetcher->is_stopped && !interrupt_came())
        print_paragraph(fetcher->notes, STYLE_UNSURE, "warning: ", "%s", err.message);
    return !fetcher->is_stopped;
}

bool fetch_branch(struct fetcher *fetcher, bool is_missing)
{
    return fetch(fetcher, is_missing && git_is_shallow() ? FIRST_DEPTH : NULL, NULL);
}

bool fetch_deeper(struct fetcher *fetcher)
{
    return fetcher->deepenings < COUNT_OF(DEEPENINGS) && git_is_shallow() &&
           fetch(fetcher, DEEPENINGS[fetcher->deepenings++], fetcher->commit.text);
}
