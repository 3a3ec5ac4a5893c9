/* upload_post: the way of upload_run where only the daemon's HTTP port will do. */
#ifndef GEAR_UPLOAD_POST_H
#define GEAR_UPLOAD_POST_H
#include "clients/cli/terminal/meter.h"
#include "clients/cli/upload.h"

/* Posts the source. upload->run serves as the Idempotency-Key, so retries make one run and another
 * command makes another. It is then set to the id that the daemon chose. */
bool upload_post(struct upload *upload, struct meter *meter, struct error *err);

#endif
