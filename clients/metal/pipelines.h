/* pipelines: what each pipeline state was made from, since Metal does not say. Any thread. */
#ifndef GEAR_METAL_PIPELINES_H
#define GEAR_METAL_PIPELINES_H
#include "clients/metal/objc.h"

/* One for each content and set of options. It lasts as long as the process. */
struct library {
    char hash[17];      /* of the source or the file; "" if neither could be read */
    const char *source; /* NULL unless it was compiled from source */
    id options;         /* a copy of its MTLCompileOptions, or NULL */
};

/* One for each function name in a library. It lasts as long as the process. */
struct shader {
    const char *function;
    const char *name;              /* in a run: the function's and the hash's */
    const struct library *library; /* never NULL */
};

struct function {
    const struct shader *shader; /* NULL if the pipeline has no such stage */
    id constants;                /* a copy of its MTLFunctionConstantValues, or NULL */
    id descriptor;               /* a copy of its MTLFunctionDescriptor, or NULL */
    bool is_unseen;              /* nothing is known of its constants */
};

enum pipeline_kind {
    PIPELINE_RENDER,  /* vertexFunction, fragmentFunction */
    PIPELINE_COMPUTE, /* computeFunction */
    PIPELINE_TILE,    /* tileFunction */
    PIPELINE_MESH,    /* objectFunction, meshFunction, fragmentFunction */
};
enum {
    PIPELINE_MAX_FUNCTIONS = 3
};

/* It lasts as long as the app's pipeline state, or until the last pipeline_drop. */
struct pipeline {
    enum pipeline_kind kind;
    id device;
    id descriptor; /* a copy; NULL if it was made from a bare function, or cannot be swapped */
    struct function functions[PIPELINE_MAX_FUNCTIONS]; /* in the order given above */
    atomic_uint holds;
};

/* The descriptor's getter and setter for functions[index], or NULL past the last. */
const char *pipeline_getter(enum pipeline_kind kind, size_t index);
const char *pipeline_setter(enum pipeline_kind kind, size_t index);

struct pipeline *pipeline_hold(struct pipeline *pipeline); /* returns it */
void pipeline_drop(struct pipeline *pipeline);             /* accepts NULL */

/* ---- For the rest of the hook ---- */

void pipelines_watch_device(id device);

/* The record of a state that the caller keeps alive, or NULL if it was made unseen. */
struct pipeline *pipeline_find(id state);

#endif
