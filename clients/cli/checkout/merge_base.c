#include "clients/cli/checkout/merge_base.h"

#include <string.h>

#include "clients/cli/interrupt.h"

enum {
    MOST_TIPS = 3,
};

/* The copies of the branch. Any of them may be the one that the commit was built on. */
struct tips {
    struct sha items[MOST_TIPS];
    size_t count;
};

static void add_tip(struct tips *tips, const char *remote, const char *branch)
{
    struct buffer ref = {0};
    struct git_commit commit;
    struct error ignored;
    if (remote)
        buffer_print(&ref, "refs/remotes/%s/%s", remote, branch);
    else
        buffer_print(&ref, "refs/heads/%s", branch);
    if (git_read_commit(buffer_text(&ref), &commit, &ignored))
        tips->items[tips->count++] = commit.sha;
    buffer_free(&ref);
}

/* In CI a local branch is a leftover of an earlier job, or a fork's of the same name. */
static struct tips read_tips(struct fetcher *fetcher, const struct ci_job *job)
{
    struct tips tips = {0};
    add_tip(&tips, fetcher_remote(fetcher), fetcher->branch);
    add_tip(&tips, "upstream", fetcher->branch);
    if (fetcher->is_remote_only)
        return tips;
    if (!job->system || (tips.count == 0 && !strchr(job->branch, ':')))
        add_tip(&tips, NULL, fetcher->branch);
    return tips;
}

bool merge_base_has_branch(struct fetcher *fetcher, const struct ci_job *job)
{
    return read_tips(fetcher, job).count > 0;
}

/* Runs git with these words, then the commit and the tips. */
static bool ask_about(const char *const *first, const struct sha *commit, const struct tips *tips,
                      struct buffer *out)
{
    const char *words[MOST_TIPS + 6] = {0};
    size_t count = 0;
    struct error ignored;
    while (*first)
        words[count++] = *first++;
    words[count++] = commit->text;
    for (size_t i = 0; i < tips->count; i++)
        words[count++] = tips->items[i].text;
    return git_run(words, out, &ignored);
}

/* Where a shallow clone ends, commits seem to have no parent. A line that ends so before it meets
 * the base could lead to a later one. */
static bool is_certain(const struct sha *base, const struct sha *commit, const struct tips *tips)
{
    char excluded[sizeof base->text + 1];
    snprintf(excluded, sizeof excluded, "^%s", base->text);
    const char *const words[] = {"rev-list", "--max-parents=0", excluded, NULL};
    struct buffer ends = {0};
    bool certain = !git_is_shallow() || (ask_about(words, commit, tips, &ends) && ends.size == 0);
    buffer_free(&ends);
    return certain;
}

static bool compute(const struct sha *commit, const struct tips *tips, struct sha *out)
{
    struct buffer text = {0};
    bool ok = ask_about((const char *const[]){"merge-base", NULL}, commit, tips, &text);
    *out = sha_read(text.bytes);
    buffer_free(&text);
    return ok && is_certain(out, commit, tips);
}

static bool fail_to_find(const struct fetcher *fetcher, const struct tips *tips, struct error *err)
{
    const char *branch = fetcher->branch, *commit = fetcher->commit.text;
    if (!interrupt_check(err))
        return false;
    if (tips->count == 0)
        return error_input(
            err,
            "this clone has no branch, tag or commit \"%.200s\"; correct --against, "
            "or fetch it. --no-git takes its newest runs instead of the merge base's",
            branch);
    if (!git_is_shallow())
        return error_input(err, "%.7s shares no history with %.200s; correct --against", commit,
                           branch);
    return error_input(err,
                       "this clone is too shallow to show where %.7s left %.200s; run `git fetch "
                       "--unshallow`, or clone with fetch-depth: 0 or GIT_DEPTH: 0",
                       commit, branch);
}

bool merge_base_find(struct fetcher *fetcher, const struct ci_job *job, struct sha *out,
                     struct error *err)
{
    struct tips tips = read_tips(fetcher, job);
    /* A runner that keeps its checkout updates only the job's own branch. */
    if ((tips.count == 0 || job->system) && fetch_branch(fetcher, tips.count == 0))
        tips = read_tips(fetcher, job);
    while (tips.count > 0) {
        if (compute(&fetcher->commit, &tips, out))
            return true;
        if (!fetch_deeper(fetcher))
            break;
        tips = read_tips(fetcher, job);
    }
    return fail_to_find(fetcher, &tips, err);
}
