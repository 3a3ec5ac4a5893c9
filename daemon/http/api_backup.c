#include "daemon/http/routes.h"

bool api_backup(const struct request *request, struct reply *reply, struct error *err)
{
    if (!store_backup(request->service->store, &reply->fd, err))
        return error_at(err, "no backup was made");
    reply->content_type = "application/vnd.sqlite3";
    reply_header(reply, "Content-Disposition", "attachment; filename=\"samegear.db\"");
    return true;
}
