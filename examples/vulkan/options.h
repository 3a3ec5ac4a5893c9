/* options: the command line. */
#ifndef EXAMPLE_OPTIONS_H
#define EXAMPLE_OPTIONS_H
#include "gpu.h"

/* Zero or NULL where an option was not given. */
struct options {
    uint32_t frames, work;
    double seconds;
    VkExtent2D size;
    const char *gpu, *shader, *timestamps, *picture;
};

/* Exits after --help, or a mistake. */
struct options options_parse(int argc, char **argv);
#endif
