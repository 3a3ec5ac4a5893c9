/* server: the HTTP door, on libmicrohttpd. Each connection has a thread, so a handler may simply
 * wait; gates bound how many do anything costly. */
#ifndef GEAR_SERVER_H
#define GEAR_SERVER_H
#include "daemon/ingest/ingest.h"
#include "daemon/origins.h"
#include "daemon/service/service.h"

struct server;
struct server_options {
    struct service *service; /* all are borrowed until server_close */
    struct ingest *ingest;
    const struct origins *allowed, *hosts;
    const char *access;  /* the access file, or NULL for no login */
    const char *address; /* HOST:PORT; on loopback unless there is an access file */
    int passed_fd;       /* a listening socket to use instead, under the same rule; or -1 */
};

bool server_open(const struct server_options *options, struct server **out, struct error *err);
void server_close(struct server *server); /* waits for its handlers; accepts NULL */

bool server_is_alive(const struct server *server, struct error *err); /* may take a second */

const char *server_url(const struct server *server); /* with the port that was picked */

#endif
