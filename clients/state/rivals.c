#include "clients/state/rivals.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/state/attribute.h"
#include "common/buffer.h"
#include "common/units.h"

#define LEAST_SHARE 0.02 /* the default threshold of a verdict */
#define PERIOD_NS (500 * NS_PER_MS)
#define EAGER_PERIOD_NS (100 * NS_PER_MS) /* at first, or a brief program would never be seen */
#define EAGER_NS (2 * NS_PER_S)

enum {
    MOST_GENERATIONS = 256,
};

enum kin {
    KIN_UNKNOWN,
    KIN_MISSING, /* from /proc: it has just ended, or is hidden from us */
    KIN_OURS,
    KIN_STRANGER,
};

struct acquaintance {
    unsigned pid;
    enum kin kin;
    bool draws;
    double busy_ns;
    char name[32];
};

static void read_proc(long pid, const char *file, char *text, size_t size)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%ld", pid);
    int folder = attribute_folder(AT_FDCWD, path);
    attribute_text(folder, file, text, size);
    attribute_folder_close(folder);
}

/* Gives 0 for a process without one, and -1 if there is no such process. */
static long parent_of(long pid)
{
    static const char KEY[] = "\nPPid:";
    char status[512];
    read_proc(pid, "status", status, sizeof status);
    const char *line = strstr(status, KEY);
    return line ? strtol(line + strlen(KEY), NULL, 10) : -1;
}

static enum kin kin_of(long pid)
{
    for (int i = 0; i < MOST_GENERATIONS && pid > 0; i++, pid = parent_of(pid)) {
        if (pid == getpid())
            return KIN_OURS;
    }
    return pid < 0 ? KIN_MISSING : KIN_STRANGER;
}

/* A process that is missing at two looks, and yet listed, has not ended. */
static void identify(struct acquaintance *one)
{
    if (one->kin == KIN_OURS || one->kin == KIN_STRANGER)
        return;
    enum kin kin = kin_of(one->pid);
    one->kin = kin == KIN_MISSING && one->kin == KIN_MISSING ? KIN_STRANGER : kin;
    read_proc(one->pid, "comm", one->name, sizeof one->name);
    for (char *at = one->name; *at; at++) {
        if (*at < ' ' || *at > '~')
            *at = '?';
    }
}

/* NULL when out of memory. */
static struct acquaintance *meet(struct rivals *rivals, unsigned pid)
{
    for (size_t i = 0; i < rivals->known_count; i++) {
        if (rivals->known[i].pid == pid)
            return &rivals->known[i];
    }
    struct acquaintance *one = ARRAY_PUSH(rivals->known, rivals->known_count);
    if (one)
        *one = (struct acquaintance){.pid = pid};
    return one;
}

bool rivals_are_due(const struct rivals *rivals, int64_t now_ns)
{
    int64_t period_ns = now_ns - rivals->began_ns < EAGER_NS ? EAGER_PERIOD_NS : PERIOD_NS;
    return llabs(now_ns - rivals->looked_ns) >= period_ns;
}

/* A driver keeps only its last samples, so after a lull its shares do not reach back to the start
 * of that. */
static int64_t start_of_count(const struct rivals *rivals, int64_t now_ns)
{
    int64_t earliest_ns = rivals->looked_ns - PERIOD_NS;
    if (rivals->began_ns == 0 || rivals->counted_ns > now_ns + PERIOD_NS) /* the clock was set */
        return now_ns;
    return rivals->counted_ns > earliest_ns ? rivals->counted_ns : earliest_ns;
}

void rivals_look(struct rivals *rivals, const struct sampler *sampler, int64_t now_ns)
{
    if (!sampler->list_users)
        return;
    int64_t since_ns = start_of_count(rivals, now_ns);
    struct gpu_users users = {.until_ns = since_ns};
    sampler->list_users(sampler->context, since_ns, &users);
    rivals->began_ns = rivals->began_ns ? rivals->began_ns : now_ns;
    rivals->looked_ns = now_ns;
    rivals->counted_ns = users.until_ns;
    for (const struct gpu_user *user = users.items; user < users.items + users.count; user++) {
        struct acquaintance *one = meet(rivals, user->pid);
        if (!one)
            return;
        one->busy_ns += user->share * (double)(users.until_ns - since_ns);
        one->draws |= user->draws;
        if (user->computes || user->draws)
            identify(one);
    }
}

/* What draws may be the compositor or a browser, which work for our program. And in many
 * containers the driver's pids are not ours, so that our own program would pass for a stranger. */
bool rivals_found(const struct rivals *rivals, char *warning, size_t size)
{
    const struct acquaintance *busiest = NULL;
    bool pids_are_ours = false;
    double busy_ns = 0, all_ns = (double)(rivals->looked_ns - rivals->began_ns);
    for (size_t i = 0; i < rivals->known_count; i++) {
        const struct acquaintance *one = &rivals->known[i];
        pids_are_ours |= one->kin == KIN_OURS;
        if (one->kin != KIN_STRANGER || one->draws)
            continue;
        busy_ns += one->busy_ns;
        busiest = !busiest || one->busy_ns > busiest->busy_ns ? one : busiest;
    }
    if (!pids_are_ours || !busiest || all_ns <= 0 || busy_ns < LEAST_SHARE * all_ns)
        return false;
    snprintf(warning, size,
             "other programs had about %.0f%% of the GPU's time, above all %s (pid %u); that "
             "lengthens this run's passes, so record again without them",
             busy_ns < all_ns ? 100 * busy_ns / all_ns : 100,
             *busiest->name ? busiest->name : "a hidden process", busiest->pid);
    return true;
}

void rivals_free(struct rivals *rivals)
{
    free(rivals->known);
    *rivals = (struct rivals){0};
}
