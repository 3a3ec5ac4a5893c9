#include "clients/cli/checkout/ancestry.h"

#include "clients/cli/interrupt.h"
#include "clients/cli/reply.h"
#include "clients/cli/text.h"
#include "common/fields.h"

static bool is_hex_name(const char *text)
{
    size_t size = strlen(text);
    return size >= FIELD_SHORTEST_COMMIT && strspn(text, "0123456789abcdefABCDEF") == size;
}

static void append(json_t *commits, const struct sha *sha)
{
    json_array_append_new(commits, json_string(sha->text));
}

/* First parents alone: the other side of a merge lacks what the branch had gained meanwhile. */
static void list_commits(struct ancestry *ancestry)
{
    json_decref(ancestry->commits);
    ancestry->commits = json_array();
    if (!*ancestry->start.text)
        return;
    struct buffer lines = {0};
    struct error ignored;
    struct git_commit last = {.sha = ancestry->start};
    char most[32];
    snprintf(most, sizeof most, "--max-count=%d", ANCESTRY_MOST_COMMITS);
    GIT(&lines, &ignored, "rev-list", "--first-parent", most, ancestry->start.text, "--");
    for (const char *at = buffer_text(&lines); *sha_read(at).text;
         at += strlen(last.sha.text) + 1) {
        last.sha = sha_read(at);
        append(ancestry->commits, &last.sha);
    }
    /* Of the commit just past a shallow clone's end, the name is known. */
    const struct sha oldest = last.sha;
    ancestry->is_cut_short = json_array_size(ancestry->commits) < ANCESTRY_MOST_COMMITS &&
                             (!git_read_commit(oldest.text, &last, &ignored) || *last.parent.text);
    if (ancestry->is_cut_short)
        append(ancestry->commits, lines.size > 0 ? &last.parent : &oldest);
    buffer_free(&lines);
}

static bool start_at(struct ancestry *ancestry, struct sha start, struct error *err)
{
    ancestry->start = start;
    list_commits(ancestry);
    return interrupt_check(err) && (ancestry->commits || error_memory(err));
}

/* Uncommitted changes are measured against the commit, and a commit against its parent. */
static bool start_on_branch(struct ancestry *ancestry, const struct git_commit *own,
                            struct error *err)
{
    return start_at(ancestry, reply_is_true(ancestry->run, "dirty") ? own->sha : own->parent, err);
}

static bool is_request_into(const struct ancestry *ancestry, const char *branch)
{
    const struct ci_job *job = ancestry->job;
    const char *commit = reply_text(ancestry->run, "commit");
    return strcmp(job->target, branch) == 0 && *commit &&
           (field_same_commit(commit, job->commit.text) ||
            field_same_commit(commit, job->head.text));
}

static bool can_ask_job(const struct ancestry *ancestry, const char *branch)
{
    return *ancestry->job->base.text && is_request_into(ancestry, branch);
}

static bool start_at_job_base(struct ancestry *ancestry, struct error *err)
{
    const struct ci_job *job = ancestry->job;
    print_paragraph(ancestry->notes, STYLE_UNSURE, "warning: ",
                    "git cannot show the merge base here, so the search starts at %.7s, which %s "
                    "gives as the request's base",
                    job->base.text, job->system);
    return start_at(ancestry, job->base, err);
}

static bool start_at_merge_base(struct ancestry *ancestry, const struct git_commit *own,
                                struct error *err)
{
    const char *branch = ancestry->fetcher.branch,
               *own_branch = reply_text(ancestry->run, "branch");
    struct sha base;
    if (!merge_base_find(&ancestry->fetcher, ancestry->job, &base, err))
        return !interrupt_came() && can_ask_job(ancestry, branch) &&
               start_at_job_base(ancestry, err);
    if (!sha_equals(&base, &own->sha) || reply_is_true(ancestry->run, "dirty"))
        return start_at(ancestry, base, err);
    if (!*own_branch || strcmp(own_branch, branch) == 0)
        return start_on_branch(ancestry, own, err);
    print_paragraph(ancestry->notes, STYLE_UNSURE, "warning: ",
                    "%s has no commit that %s lacks, so the search starts at the run's own commit",
                    own_branch, branch);
    return start_at(ancestry, base, err);
}

static bool is_trial_merge(const struct ancestry *ancestry, const struct git_commit *own)
{
    return ancestry->job->is_merged && own->is_merge &&
           sha_equals(&own->sha, &ancestry->job->commit) &&
           is_request_into(ancestry, ancestry->fetcher.branch);
}

static bool find_in_git(struct ancestry *ancestry, const char *name, const struct git_commit *own,
                        struct error *err)
{
    struct fetcher *fetcher = &ancestry->fetcher;
    struct git_commit named;
    struct error ignored;
    if (reply_says(ancestry->run, "branch", fetcher->branch) && !fetcher->is_remote_only)
        return start_on_branch(ancestry, own, err);
    if (is_trial_merge(ancestry, own))
        return start_at(ancestry, own->parent, err);
    bool is_plain_name = !name[strcspn(name, " ~^?*[\\@")] && strcmp(name, "HEAD") != 0;
    if (is_plain_name && (merge_base_has_branch(fetcher, ancestry->job) ||
                          strcmp(ancestry->job->target, fetcher->branch) == 0))
        return start_at_merge_base(ancestry, own, err);
    if (git_read_commit(name, &named, &ignored)) { /* a tag or a commit is taken as it is */
        fetcher->branch = NULL;
        ancestry->against = ancestry->start.text;
        return start_at(ancestry, named.sha, err);
    }
    if (is_hex_name(name)) /* the daemon may know it, though this clone does not */
        return true;
    return is_plain_name ? start_at_merge_base(ancestry, own, err)
                         : error_input(err, "git knows no \"%.200s\"; correct --against", name);
}

static bool find_without_git(struct ancestry *ancestry, const char *name, const char *why,
                             struct error *err)
{
    if (can_ask_job(ancestry, name))
        return start_at_job_base(ancestry, err);
    if (!is_hex_name(name))
        print_paragraph(ancestry->notes, STYLE_UNSURE, "warning: ",
                        "the merge base is unknown, so the daemon picks from %s without git (%s)",
                        name, why);
    return interrupt_check(err);
}

/* upstream/main, origin/HEAD and @{upstream} name a branch too, whose tip is not the merge base. */
static bool name_remote_branch(struct ancestry *ancestry, const char *name)
{
    static const char REMOTES[] = "refs/remotes/";
    struct fetcher *fetcher = &ancestry->fetcher;
    struct buffer *ref = &ancestry->remote_ref;
    struct error ignored;
    if (!GIT(ref, &ignored, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options",
             name) ||
        strncmp(buffer_text(ref), REMOTES, strlen(REMOTES)) != 0)
        return false;
    char *remote = ref->bytes + strlen(REMOTES), *slash = strchr(remote, '/');
    if (!slash)
        return false;
    slash[strcspn(slash, "\n")] = '\0';
    snprintf(fetcher->remote, sizeof fetcher->remote, "%.*s", (int)(slash - remote), remote);
    fetcher->branch = slash + 1;
    fetcher->is_remote_only = true;
    return true;
}

bool ancestry_find(struct ancestry *ancestry, struct error *err)
{
    const char *name = text_without(text_without(ancestry->against, "branch:"), "commit:");
    const char *commit = reply_text(ancestry->run, "commit");
    if (strchr(name, ':') || strcmp(ancestry->against, "latest") == 0 ||
        strcmp(ancestry->against, "pinned") == 0)
        return true;

    struct git_commit own;
    struct error why;
    ancestry->fetcher = (struct fetcher){.notes = ancestry->notes, .is_stopped = true};
    if (!*commit || !git_read_commit(commit, &own, &why))
        return find_without_git(ancestry, name, *commit ? why.message : "the run names no commit",
                                err);
    ancestry->fetcher.branch = text_without(text_without(name, "refs/heads/"), "origin/");
    ancestry->fetcher.is_remote_only = text_without(name, "origin/") != name;
    ancestry->fetcher.commit = own.sha;
    ancestry->fetcher.is_stopped = !ancestry->may_fetch;
    if (name_remote_branch(ancestry, name))
        name = ancestry->fetcher.branch;
    return find_in_git(ancestry, name, &own, err);
}

bool ancestry_extend(struct ancestry *ancestry)
{
    size_t count = json_array_size(ancestry->commits);
    while (ancestry->is_cut_short && fetch_deeper(&ancestry->fetcher)) {
        list_commits(ancestry);
        if (json_array_size(ancestry->commits) > count)
            return true;
    }
    if (ancestry->is_cut_short)
        print_paragraph(ancestry->notes, STYLE_UNSURE, "warning: ",
                        "this clone is shallow, so only %zu of the ancestors could be searched; "
                        "`git fetch --unshallow` gets the rest",
                        count);
    return false;
}

void ancestry_free(struct ancestry *ancestry)
{
    json_decref(ancestry->commits);
    buffer_free(&ancestry->remote_ref);
}
