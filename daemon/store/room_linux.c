#include <fcntl.h>

#include "daemon/store/room.h"

bool room_allocate(int fd, size_t bytes)
{
    return fallocate(fd, 0, 0, (off_t)bytes) == 0;
}
