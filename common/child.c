#include "common/child.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/child_os.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS does not declare it */

static void close_streams(int fds[CHILD_MAX_STREAMS])
{
    for (int i = 0; i < CHILD_MAX_STREAMS; i++) {
        if (fds[i] >= 0)
            close(fds[i]);
        fds[i] = -1;
    }
}

static int stream_count(const struct child_options *options)
{
    return options->side_pipes ? CHILD_MAX_STREAMS : CHILD_STREAMS;
}

static bool is_piped(const struct child_options *options, int stream)
{
    return stream >= CHILD_STREAMS || options->streams[stream] == CHILD_PIPE;
}

/* Made in order, so no end has a number that an earlier stream will take in the child. */
static int make_pipes(const struct child_options *options, int *ours, int *theirs)
{
    for (int i = 0; i < stream_count(options); i++) {
        int ends[2];
        if (!is_piped(options, i))
            continue;
        if (pipe(ends) != 0)
            return errno;
        fcntl(ends[0], F_SETFD, FD_CLOEXEC);
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        bool child_reads = i == STDIN_FILENO || i == CHILD_SIDE_IN;
        ours[i] = ends[child_reads ? 1 : 0];
        theirs[i] = ends[child_reads ? 0 : 1];
    }
    return 0;
}

static sigset_t signals_to_reset(const struct child_options *options)
{
    sigset_t signals;
    sigfillset(&signals);
    if (options->stands_in) {
        sigemptyset(&signals);
        sigaddset(&signals, SIGPIPE);
        sigaddset(&signals, SIGXFSZ);
    }
    return signals;
}

static int spawn(const struct child_options *options, const int *pipes, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < stream_count(options); i++) {
        int fd = is_piped(options, i) ? pipes[i] : options->streams[i];
        if (fd >= 0)
            posix_spawn_file_actions_adddup2(&actions, fd, i);
    }

    sigset_t none, reset = signals_to_reset(options);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &reset);
    int flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                (options->own_group ? POSIX_SPAWN_SETPGROUP : 0) |
                (options->stands_in ? 0 : child_os_close_others(&actions, stream_count(options)));
    posix_spawnattr_setflags(&attributes, (short)flags);

    char *const *environment = options->environment ? (char *const *)options->environment : environ;
    int code = posix_spawnp(pid, options->argv[0], &actions, &attributes,
                            (char *const *)options->argv, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

bool child_start(const struct child_options *options, struct child *out, struct error *err)
{
    struct child child = {.pipes = {-1, -1, -1, -1, -1}};
    int theirs[CHILD_MAX_STREAMS] = {-1, -1, -1, -1, -1};
    int code = make_pipes(options, child.pipes, theirs);
    if (code == 0)
        code = spawn(options, theirs, &child.pid);
    close_streams(theirs);
    if (code != 0) {
        close_streams(child.pipes);
        return error_set(err, "cannot start %s: %s", options->argv[0], strerror(code));
    }
    *out = child;
    return true;
}

int child_finish(struct child *child, int signal_number)
{
    if (signal_number != 0)
        kill(child->pid, signal_number);
    close_streams(child->pipes);
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static bool is_usable(const char *folder, const char *below, const char *name, char *path,
                      size_t capacity)
{
    /* Package managers take the execute bit off a library. */
    int mode = strncmp(name, "lib", 3) == 0 ? R_OK : X_OK;
    int size = snprintf(path, capacity, "%s%s/%s", folder, below, name);
    return size >= 0 && (size_t)size < capacity && access(path, mode) == 0;
}

bool child_find_sibling(const char *name, char *path, size_t capacity, struct error *err)
{
    char folder[PATH_MAX];
    char *slash = child_os_own_path(folder, sizeof folder) ? strrchr(folder, '/') : NULL;
    if (!slash)
        return error_set(err, "cannot find this program's folder, where %s should be", name);
    *slash = '\0';
    if (is_usable(folder, "", name, path, capacity))
        return true;

    /* Only an installation looks further: the folder above a build may be anyone's. */
    slash = strrchr(folder, '/');
    if (slash && strcmp(slash, "/bin") == 0) {
        *slash = '\0';
        if (is_usable(folder, "/libexec/samegear", name, path, capacity) ||
            is_usable(folder, "/lib", name, path, capacity))
            return true;
    }
    return error_set(err, "%s is missing; run make, or install samegear again in %s/", name,
                     folder);
}
