#include "run/keep/doors.h"

#include "base/each.h"
#include "base/port.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define SOCKET_NAME "sql.socket"

typedef int socket_call(int fd, __CONST_SOCKADDR_ARG address, socklen_t length);

/* A socket's path may have only 107 bytes, so it is reached through a descriptor of its folder. */
static bool reach(socket_call *call, int fd, const char *folder)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int folder_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder_fd < 0)
        return false;
    g_snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" SOCKET_NAME,
               folder_fd);
    bool ok = call(fd, (struct sockaddr *)&address, sizeof address) == 0;
    close(folder_fd);
    return ok;
}

static bool open_prompt(struct doors *doors, struct error *error)
{
    int fd = doors->prompt_fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    return (fd >= 0 && fchmod(fd, S_IRUSR | S_IWUSR) == 0 && reach(bind, fd, doors->folder) &&
            listen(fd, SOMAXCONN) == 0) ||
           error_errno(error, "--keep: cannot make a socket in %s", doors->folder);
}

/* The others send their clients on to addresses that only the sandbox has. */
static bool speaks_http(const struct service *service)
{
    JSON_EACH (check, json_get(service->program, "ready")) {
        if (json_text(check, "path"))
            return true;
    }
    return service->listener == LISTENER_HTTP;
}

struct doors *doors_open(const struct stack *stack, const char *folder, struct error *error)
{
    g_autoptr(doors_t) doors = g_new(struct doors, 1);
    *doors = (struct doors){g_array_new(FALSE, FALSE, sizeof(struct door)), g_strdup(folder), -1};
    ARRAY_EACH (struct service, service, stack->services) {
        if (service->server || !speaks_http(service))
            continue;
        struct door door = {service->name};
        if ((door.fd = port_reserve(DOORS_ADDRESS, &door.port, error)) < 0)
            return NULL;
        g_array_append_val(doors->services, door);
    }
    return open_prompt(doors, error) ? g_steal_pointer(&doors) : NULL;
}

void doors_close(struct doors *doors)
{
    if (!doors)
        return;
    g_autofree char *path = g_build_filename(doors->folder, SOCKET_NAME, NULL);
    ARRAY_EACH (struct door, door, doors->services)
        close(door->fd);
    if (doors->prompt_fd >= 0)
        close(doors->prompt_fd);
    unlink(path);
    g_array_unref(doors->services);
    g_free(doors->folder);
    g_free(doors);
}

int doors_enter_prompt(const char *folder, struct error *error)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 && reach(connect, fd, folder))
        return fd;
    error_input(error, "%s: no stack is kept for this folder; run its case with --keep", folder);
    if (fd >= 0)
        close(fd);
    return -1;
}
