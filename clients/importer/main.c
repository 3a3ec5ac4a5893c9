/* samegear-importer: the process in which the daemon has an upload parsed.
 *
 *     samegear-importer [KEY=VALUE]... <FILE >BATCHES
 *
 * The keys are those of importer.h, and "name" for the file's name. On failure, stderr holds the
 * message alone, and the exit status says whose fault it was. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "clients/importer/importer.h"
#include "common/system.h"

#define MAX_CPU_SECONDS 600
#define MAX_MEMORY_GIB 4
#define TEXT(number) #number
#define TEXT_OF(macro) TEXT(macro)

enum {
    EXIT_BAD_INPUT = 2,
    EXIT_PAST_LIMIT = 3,
};

static void on_cpu_limit(int signal_number)
{
    static const char MESSAGE[] = "reading the file took more than the limit of " TEXT_OF(
        MAX_CPU_SECONDS) " seconds; record for a shorter time\n";
    (void)signal_number;
    ssize_t written = write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
    _exit(written < 0 ? EXIT_FAILURE : EXIT_PAST_LIMIT);
}

/* A resource is an int in POSIX and an unsigned enum in glibc. This type converts to both. */
static void lower_limit(uint8_t resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur > most) {
        limit.rlim_cur = most;
        setrlimit(resource, &limit);
    }
}

static void limit_self(void)
{
    signal(SIGXCPU, on_cpu_limit);
    lower_limit(RLIMIT_CPU, MAX_CPU_SECONDS);
    lower_limit(RLIMIT_CORE, 0);
#ifndef SAMEGEAR_SANITIZED /* sanitizers reserve terabytes of address space */
    lower_limit(RLIMIT_AS, (rlim_t)MAX_MEMORY_GIB << 30);
#endif
}

static bool write_batch(void *context, const uint8_t *batch, size_t size)
{
    (void)context;
    return system_write_all(STDOUT_FILENO, batch, size);
}

static bool run(char **arguments, struct import_setting *settings, struct error *err)
{
    struct import_request request = {
        .fd = STDIN_FILENO,
        .settings = settings,
        .run = system_random_id(),
        .sink = write_batch,
    };
    for (; *arguments; arguments++) {
        char *value = *arguments + strcspn(*arguments, "=");
        if (*value)
            *value++ = '\0';
        if (strcmp(*arguments, "name") == 0)
            request.name = value;
        else
            settings[request.setting_count++] = (struct import_setting){*arguments, value};
    }
    return importer_run(&request, err);
}

int main(int argc, char **argv)
{
    limit_self();
    struct error err;
    struct import_setting *settings = calloc((size_t)argc, sizeof *settings);
    bool ok = settings ? run(argv + 1, settings, &err) : error_memory(&err);
    free(settings);
    if (ok)
        return EXIT_SUCCESS;

    if (err.kind == ERROR_SYSTEM && strstr(err.message, "out of memory"))
        error_limit(&err,
                    "reading the file needs more memory than there is, or than the limit of "
                    "%d GiB; record for a shorter time",
                    MAX_MEMORY_GIB);
    fprintf(stderr, "%s\n", err.message);
    if (err.kind == ERROR_LIMIT)
        return EXIT_PAST_LIMIT;
    return err.kind == ERROR_INPUT ? EXIT_BAD_INPUT : EXIT_FAILURE;
}
