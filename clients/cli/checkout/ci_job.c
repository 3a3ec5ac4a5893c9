#include "clients/cli/checkout/ci_job.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "clients/cli/reply.h"

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static void set_name(char name[CI_NAME_BYTES], const char *text)
{
    snprintf(name, CI_NAME_BYTES, "%s", text);
}

/* `fork` is the source's OWNER/REPOSITORY, or "" if it is not known to differ from ours. A request
 * from main to main can only come from a fork. */
static void set_request(struct ci_job *job, const char *branch, const char *target,
                        const char *fork)
{
    set_name(job->target, target);
    if (!*fork && strcmp(branch, target) == 0)
        fork = "fork";
    if (*fork && !strchr(branch, ':'))
        snprintf(job->branch, sizeof job->branch, "%.*s:%s", (int)strcspn(fork, "/:"), fork,
                 branch);
    else
        set_name(job->branch, branch);
}

static const char *if_other(const char *source, const char *ours)
{
    return strcasecmp(source, ours) == 0 ? "" : source;
}

static void read_github_request(struct ci_job *job, const json_t *request)
{
    const json_t *head = json_object_get(request, "head"), *base = json_object_get(request, "base");
    set_request(job, variable("GITHUB_HEAD_REF"), variable("GITHUB_BASE_REF"),
                if_other(reply_text(json_object_get(head, "repo"), "full_name"),
                         variable("GITHUB_REPOSITORY")));
    job->head = sha_read(reply_text(head, "sha"));
    job->base = sha_read(reply_text(base, "sha"));
    job->is_merged = strncmp(variable("GITHUB_REF"), "refs/pull/", strlen("refs/pull/")) == 0;
}

static void read_github(struct ci_job *job)
{
    static const char HEADS[] = "refs/heads/";
    json_t *event = json_load_file(variable("GITHUB_EVENT_PATH"), JSON_ALLOW_NUL, NULL);
    const char *ref = variable("GITHUB_REF");
    job->commit = sha_read(variable("GITHUB_SHA"));
    set_name(job->default_branch,
             reply_text(json_object_get(event, "repository"), "default_branch"));
    if (*variable("GITHUB_HEAD_REF"))
        read_github_request(job, json_object_get(event, "pull_request"));
    else if (strncmp(ref, HEADS, strlen(HEADS)) == 0)
        set_name(job->branch, ref + strlen(HEADS));
    else if (!*ref && strcmp(variable("GITHUB_REF_TYPE"), "tag") != 0)
        set_name(job->branch, variable("GITHUB_REF_NAME"));
    json_decref(event);
}

static void read_gitlab(struct ci_job *job)
{
    const char *source = variable("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME");
    const char *branch = variable("CI_COMMIT_BRANCH");
    job->commit = sha_read(variable("CI_COMMIT_SHA"));
    set_name(job->default_branch, variable("CI_DEFAULT_BRANCH"));
    if (!*source) {
        if (!*variable("CI_COMMIT_TAG"))
            set_name(job->branch, *branch ? branch : variable("CI_COMMIT_REF_NAME"));
        return;
    }
    set_request(job, source, variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
                if_other(variable("CI_MERGE_REQUEST_SOURCE_PROJECT_PATH"),
                         variable("CI_MERGE_REQUEST_PROJECT_PATH")));
    /* These two are set only in pipelines for merged results. */
    job->head = sha_read(variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"));
    job->base = sha_read(variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"));
    job->is_merged = *job->base.text;
    if (!job->is_merged)
        job->base = sha_read(variable("CI_MERGE_REQUEST_DIFF_BASE_SHA"));
}

/* OWNER/REPOSITORY, however the address is spelt: git@host:a/b.git or https://host/a/b. */
static void set_repository(char name[CI_NAME_BYTES], const char *url)
{
    size_t end = strlen(url), start = end;
    for (int separators = 0; start > 0; start--) {
        if (strchr("/:", url[start - 1]) && ++separators == 2)
            break;
    }
    if (end - start > 4 && strcmp(url + end - 4, ".git") == 0)
        end -= 4;
    snprintf(name, CI_NAME_BYTES, "%.*s", (int)(end - start), url + start);
}

static void read_buildkite(struct ci_job *job)
{
    const char *branch = variable("BUILDKITE_BRANCH"), *number = variable("BUILDKITE_PULL_REQUEST");
    char ours[CI_NAME_BYTES], source[CI_NAME_BYTES];
    job->commit = sha_read(variable("BUILDKITE_COMMIT")); /* may be "HEAD" */
    set_name(job->default_branch, variable("BUILDKITE_PIPELINE_DEFAULT_BRANCH"));
    set_repository(ours, variable("BUILDKITE_REPO"));
    set_repository(source, variable("BUILDKITE_PULL_REQUEST_REPO"));
    if (*number && strcmp(number, "false") != 0)
        set_request(job, branch, variable("BUILDKITE_PULL_REQUEST_BASE_BRANCH"),
                    if_other(source, ours));
    else if (strcmp(branch, variable("BUILDKITE_TAG")) != 0)
        set_name(job->branch, branch);
}

static const struct {
    const char *name, *marker;
    void (*read)(struct ci_job *job);
} SYSTEMS[] = {
    {"GitHub Actions", "GITHUB_ACTIONS", read_github},
    {"GitLab CI", "GITLAB_CI", read_gitlab},
    {"Buildkite", "BUILDKITE", read_buildkite},
};

struct ci_job ci_job_read(void)
{
    struct ci_job job = {0};
    for (size_t i = 0; i < COUNT_OF(SYSTEMS) && !job.system; i++) {
        if (strcmp(variable(SYSTEMS[i].marker), "true") == 0) {
            job.system = SYSTEMS[i].name;
            SYSTEMS[i].read(&job);
        }
    }
    return job;
}

bool ci_job_builds(const struct ci_job *job, const struct sha *commit)
{
    return job->system && (!*job->commit.text || sha_equals(&job->commit, commit) ||
                           sha_equals(&job->head, commit));
}
