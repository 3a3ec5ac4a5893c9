/* parse jansson|samegear FILE: reads a trace in this process, and prints the seconds of CPU time
 * and the peak bytes of memory that it took. The importer's batches are thrown away. */
#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "clients/importer/importer.h"

#ifdef __APPLE__
enum {
    RUSAGE_UNIT_BYTES = 1
};
#else
enum {
    RUSAGE_UNIT_BYTES = 1024
};
#endif

static bool discard(void *context, const uint8_t *batch, size_t size)
{
    (void)context, (void)batch, (void)size;
    return true;
}

static bool parse(const char *parser, const char *path, struct error *err)
{
    json_error_t fault;
    if (strcmp(parser, "jansson") == 0)
        return json_load_file(path, 0, &fault) || error_input(err, "%s", fault.text);
    struct import_request request = {.fd = open(path, O_RDONLY), .run = 1, .sink = discard};
    return importer_run(&request, err);
}

int main(int argc, char **argv)
{
    struct error err = {.message = "usage: parse jansson|samegear FILE"};
    if (argc != 3 || !parse(argv[1], argv[2], &err)) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%f %lld\n", (double)clock() / CLOCKS_PER_SEC,
           (long long)usage.ru_maxrss * RUSAGE_UNIT_BYTES);
    return 0;
}
