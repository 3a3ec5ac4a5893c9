/* ci_job: what GitHub Actions, GitLab CI or Buildkite says of the job that runs us. */
#ifndef GEAR_CI_JOB_H
#define GEAR_CI_JOB_H
#include "clients/cli/checkout/git.h"

enum {
    CI_NAME_BYTES = 512,
};

/* What the system does not say is empty. */
struct ci_job {
    const char *system; /* NULL outside CI */
    struct sha commit;  /* the one that the job was started for */

    /* None for a tag. A fork's is OWNER:BRANCH, which git allows no branch of ours to be called. */
    char branch[CI_NAME_BYTES];
    char default_branch[CI_NAME_BYTES];

    /* Only for a pull request. */
    char target[CI_NAME_BYTES];
    struct sha head; /* its author's last commit */
    struct sha base; /* the target's commit that it is shown against */
    bool is_merged;  /* `commit` is a trial merge, whose first parent is the target's */
};

struct ci_job ci_job_read(void);

/* Whether the commit is the job's, and not another that one of its steps checked out. */
bool ci_job_builds(const struct ci_job *job, const struct sha *commit);

#endif
