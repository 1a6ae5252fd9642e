/* A cheap disk: with this in LD_PRELOAD, each real sync takes 5 ms longer. */
#define _GNU_SOURCE
#include <sys/syscall.h>
#include <unistd.h>

int fsync(int file) {
    usleep(5000);
    return syscall(SYS_fsync, file);
}

int fdatasync(int file) {
    usleep(5000);
    return syscall(SYS_fdatasync, file);
}
