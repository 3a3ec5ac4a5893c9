/* prose: figures and lists, in the words that all views share. What is unknown comes out empty. */
#ifndef GEAR_PROSE_H
#define GEAR_PROSE_H
#include "clients/cli/terminal/printer.h"
#include "common/units.h"

struct short_text prose_duration(double ns);
struct short_text prose_count(double count);       /* "12,000" */
struct short_text prose_change(double fraction);   /* "+3.1%", and "-0.04%" rather than "-0.0%" */
struct short_text prose_share(double fraction);    /* "78%", and "<1%" rather than "0%" */
struct short_text prose_time(const char *rfc3339); /* local, to the minute */

/* Appends `item` unless it is empty, after a comma unless it is the first. */
void prose_join(struct buffer *list, const char *item);

void prose_device(const json_t *device, struct buffer *out); /* "Apple A11 GPU (iPhone X)" */
void prose_revision(const json_t *run, struct buffer *out);  /* "main@9fceb02+dirty" */

/* A heading and a bullet for each string, or each object's `text`. Nothing if there are none. */
void prose_bullets(struct printer *printer, const char *heading, const json_t *items);

/* "warning: NAME: ..." for each. */
void prose_warnings(struct printer *printer, const char *name, const json_t *warnings);

#endif
