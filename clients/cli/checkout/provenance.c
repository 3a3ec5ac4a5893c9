#include "clients/cli/checkout/provenance.h"

#include <stdlib.h>
#include <string.h>

#include "clients/cli/checkout/ci_job.h"
#include "clients/cli/interrupt.h"
#include "common/fields.h"
#include "common/units.h"
#include "common/utf8.h"

bool provenance_is_wanted(const struct arguments *arguments)
{
    const char *value = getenv(PROVENANCE_OFF_VARIABLE);
    if (arguments_value(arguments, "no_git"))
        return !arguments_switch(arguments, "no_git");
    return !value || !*value || strcmp(value, "0") == 0 || strcmp(value, "false") == 0;
}

/* git allows any bytes in a branch's name, and such a name must not cost the user the run. */
static bool add_default(struct run_settings *settings, enum field field, const char *value,
                        struct error *err)
{
    char key[64];
    snprintf(key, sizeof key, IMPORT_DEFAULT_PREFIX "%s", field_name(field));
    return !*value || !utf8_valid(value, strlen(value)) ||
           run_settings_add(settings, key, value, err);
}

static bool add_commit(struct run_settings *settings, const struct git_commit *commit,
                       struct error *err)
{
    int64_t seconds = commit->committed_unix_s;
    bool has_time = seconds > 0 && seconds < INT64_MAX / NS_PER_S;
    return add_default(settings, FIELD_COMMIT, commit->sha.text, err) &&
           add_default(settings, FIELD_PARENT_COMMIT, commit->parent.text, err) &&
           (!has_time || add_default(settings, FIELD_COMMITTED_AT,
                                     timestamp_text(seconds * NS_PER_S).text, err));
}

/* A step may have checked out any code, and it must not pass for main's because the job is main's.
 * Passing for a pull request's does no harm. */
static const char *choose_branch(const struct ci_job *job, const struct sha *head,
                                 const char *checked_out)
{
    if (ci_job_builds(job, head) && *job->branch)
        return job->branch;
    return *checked_out || !*job->target ? checked_out : job->branch;
}

static bool add_checkout(struct run_settings *settings, const struct ci_job *job,
                         const struct git_commit *head, struct error *err)
{
    struct buffer branch = {0};
    struct error ignored;
    bool dirty, has_status = git_read_status(&branch, &dirty, &ignored);
    bool ok = add_commit(settings, head, err) &&
              add_default(settings, FIELD_BRANCH,
                          choose_branch(job, &head->sha, buffer_text(&branch)), err) &&
              (!has_status || add_default(settings, FIELD_DIRTY, dirty ? "true" : "false", err));
    buffer_free(&branch);
    return ok;
}

/* For a commit that is not checked out here. The state of the tree says nothing about it. */
static bool add_other(struct run_settings *settings, const struct ci_job *job, const char *named,
                      struct error *err)
{
    struct git_commit commit;
    struct error ignored;
    if (!named || !git_read_commit(named, &commit, &ignored))
        commit = (struct git_commit){.sha = field_same_commit(named, job->head.text) ? job->head
                                                                                     : job->commit};
    return add_commit(settings, &commit, err) &&
           (!ci_job_builds(job, &commit.sha) ||
            add_default(settings, FIELD_BRANCH, job->branch, err));
}

bool provenance_add(struct run_settings *settings, struct error *err)
{
    const struct ci_job job = ci_job_read();
    const char *named = run_settings_value(settings, field_name(FIELD_COMMIT));
    struct git_commit head;
    struct error ignored;
    bool is_checked_out = git_read_commit("HEAD", &head, &ignored) &&
                          (!named || field_same_commit(named, head.sha.text));
    return (is_checked_out ? add_checkout(settings, &job, &head, err)
                           : add_other(settings, &job, named, err)) &&
           interrupt_check(err);
}
