/* respond: turns a reply into libmicrohttpd's response, with the headers that every one carries. */
#ifndef GEAR_RESPOND_H
#define GEAR_RESPOND_H
#include <microhttpd.h>

#include "daemon/http/exchange.h"

/* The reply has been through bodies_hold_reply. Takes over its file, if it has one. */
enum MHD_Result respond(struct MHD_Connection *connection, struct reply *reply);

#endif
