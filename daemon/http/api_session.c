#include "daemon/http/routes.h"

bool api_show_session(const struct request *request, struct reply *reply, struct error *err)
{
    const struct visitor *visitor = &request->visitor;
    reply->json = json_pack("{s:s?, s:b}", "name", request->access ? visitor->token.name : NULL,
                            "write", visitor->standing == VISITOR_WRITER);
    return reply->json || error_memory(err);
}

bool api_log_in(const struct request *request, struct reply *reply, struct error *err)
{
    return (!request->access || access_log_in(request, reply, err)) &&
           api_show_session(request, reply, err);
}

bool api_log_out(const struct request *request, struct reply *reply, struct error *err)
{
    (void)err;
    if (request->access)
        access_log_out(request, reply);
    reply->status = 204;
    return true;
}
