#include "daemon/http/routes.h"
#include "daemon/ingest/relay.h"

bool api_post_batches(const struct request *request, struct reply *reply, struct error *err)
{
    if (!relay_batches(request->ingest, request->page, &request->body, &reply->made, err))
        return false;
    reply->bytes = buffer_text(&reply->made);
    reply->size = reply->made.size;
    reply->content_type = "application/octet-stream";
    return true;
}
