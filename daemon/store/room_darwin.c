#include <fcntl.h>

#include "daemon/store/room.h"

bool room_allocate(int fd, size_t bytes)
{
    fstore_t wanted = {
        .fst_flags = F_ALLOCATEALL, .fst_posmode = F_PEOFPOSMODE, .fst_length = (off_t)bytes};
    return fcntl(fd, F_PREALLOCATE, &wanted) != -1;
}
