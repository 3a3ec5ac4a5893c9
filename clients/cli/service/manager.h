/* manager: the program that runs this user's services, behind one interface. */
#ifndef GEAR_MANAGER_H
#define GEAR_MANAGER_H
#include "clients/cli/service/plan.h"

enum {
    MANAGER_MOST_FILES = 2,
};

/* The service's files, the main one first. */
struct service_files {
    struct buffer paths[MANAGER_MOST_FILES];
    size_t count;
    struct buffer log; /* a file, or the command that shows it */
};

enum service_state {
    SERVICE_STOPPED,
    SERVICE_WAITING, /* its ports are open, and the first client starts it */
    SERVICE_STARTING,
    SERVICE_RUNNING,
    SERVICE_FAILED,
};

struct service_status {
    enum service_state state;
    long pid;         /* 0 if there is none */
    char detail[256]; /* in the manager's words; may be empty */
};

struct manager {
    const char *name, *program;
    bool (*locate)(struct service_files *out); /* false if there is no home */
    /* Appends the text of each file. */
    void (*print)(const struct plan *plan, const struct service_files *files, struct buffer *texts);
    /* Starts it anew from its files, now and at each login, and waits until it is ready. */
    bool (*start)(const struct service_files *files, struct error *err);
    bool (*stop)(struct error *err);   /* and no longer starts it at login */
    bool (*forget)(struct error *err); /* once its files are gone; may be NULL */
    bool (*inspect)(struct service_status *out, struct error *err);
};

extern const struct manager MANAGER_SYSTEMD, MANAGER_LAUNCHD;

/* The one whose program is on PATH. Free *files even after a failure. */
bool manager_find(const struct manager **out, struct service_files *files, struct error *err);
void manager_free_files(struct service_files *files);

/* Copies the rest of the first line of `text` that starts with `start`; else *out is empty. */
void manager_read_line(const char *text, const char *start, char *out, size_t capacity);

#endif
