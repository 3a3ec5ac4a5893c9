#include "options.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_WORK = 50000, /* lavapipe ends a shader's loops after 65,535 rounds */
    MAX_SIDE = 8192,
};

static const char HELP[] =
    "Usage: samegear-vulkan-example [OPTION]...\n"
    "Renders frames without a window, and prints their mean time.\n"
    "\n"
    "  --frames N         stop after N frames\n"
    "  --seconds N        stop after N seconds; 3 if neither is given, and never if 0\n"
    "  --work N           the lighting pass's work, in thousandths of the baseline\n"
    "  --size WxH         2560x1440 on a discrete GPU, 640x360 on another, 32x32 on a CPU\n"
    "  --shader FILE      take the lighting shader from this SPIR-V file\n"
    "  --timestamps FILE  time the passes with the program's own queries, into a CSV file\n"
    "  --picture FILE     save the last frame as a PPM file\n"
    "  --gpu NAME         a device's number, or a part of its name\n";

static const struct option OPTIONS[] = {
    {"frames", required_argument, NULL, 'f'},  {"seconds", required_argument, NULL, 's'},
    {"work", required_argument, NULL, 'w'},    {"size", required_argument, NULL, 'z'},
    {"shader", required_argument, NULL, 'l'},  {"timestamps", required_argument, NULL, 't'},
    {"picture", required_argument, NULL, 'p'}, {"gpu", required_argument, NULL, 'g'},
    {"help", no_argument, NULL, 'h'},          {0},
};

static uint32_t parse_count(const char *option, const char *text, uint32_t most)
{
    char *rest;
    long long count = strtoll(text, &rest, 10);
    if (*rest || count < 1 || count > most)
        die("%s takes a whole number from 1 to %u, not \"%s\"", option, most, text);
    return (uint32_t)count;
}

static double parse_seconds(const char *text)
{
    char *rest;
    double seconds = strtod(text, &rest);
    if (rest == text || *rest || !(seconds >= 0))
        die("--seconds takes a number that is not negative, not \"%s\"", text);
    return seconds > 0 ? seconds : INFINITY;
}

static VkExtent2D parse_size(const char *text)
{
    char *rest;
    long width = strtol(text, &rest, 10);
    long height = *rest == 'x' ? strtol(rest + 1, &rest, 10) : 0;
    if (*rest || width < 2 || height < 2 || width > MAX_SIDE || height > MAX_SIDE)
        die("--size takes WIDTHxHEIGHT, each from 2 to %d, not \"%s\"", MAX_SIDE, text);
    return (VkExtent2D){(uint32_t)width, (uint32_t)height};
}

static void apply(struct options *options, int letter, const char *value)
{
    switch (letter) {
    case 'f':
        options->frames = parse_count("--frames", value, UINT32_MAX);
        break;
    case 's':
        options->seconds = parse_seconds(value);
        break;
    case 'w':
        options->work = parse_count("--work", value, MAX_WORK);
        break;
    case 'z':
        options->size = parse_size(value);
        break;
    case 'l':
        options->shader = value;
        break;
    case 't':
        options->timestamps = value;
        break;
    case 'p':
        options->picture = value;
        break;
    case 'g':
        options->gpu = value;
        break;
    case 'h':
        fputs(HELP, stdout);
        exit(0);
    default:
        die("--help lists the options");
    }
}

struct options options_parse(int argc, char **argv)
{
    struct options options = {0};
    for (int letter; (letter = getopt_long(argc, argv, "h", OPTIONS, NULL)) != -1;)
        apply(&options, letter, optarg);
    if (optind < argc)
        die("\"%s\" is not an option; --help lists them", argv[optind]);
    if (!options.frames && options.seconds == 0)
        options.seconds = 3;
    return options;
}
