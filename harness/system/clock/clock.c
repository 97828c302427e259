#include "system/clock/clock.h"

#include "base/files.h"
#include "system/clock/dial.h"
#include "system/clock/vdso.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char library_name[] = "liblakequake-clock.so";
static const char dial_name[] = "lakequake-clock";

static struct dial *map_dial(const char *folder, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, dial_name, NULL);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    void *dial = fd < 0 || ftruncate(fd, sizeof(struct dial)) != 0
                     ? MAP_FAILED
                     : mmap(NULL, sizeof(struct dial), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (dial == MAP_FAILED)
        error_errno(error, "cannot map %s", path);
    if (fd >= 0)
        close(fd);
    return dial == MAP_FAILED ? NULL : dial;
}

static bool set_dial(const char *folder, int64_t ahead_ms, struct error *error)
{
    struct dial *dial = map_dial(folder, error);
    if (!dial)
        return false;
    dial->ahead_ms = ahead_ms;
    munmap(dial, sizeof *dial);
    return true;
}

bool clock_prepare(const char *folder, int64_t ahead_ms, struct error *error)
{
    g_autofree char *built = files_beside_program(library_name);
    g_autofree char *installed = files_beside_program(LAKEQUAKE_LIBRARIES_FROM_PROGRAM);
    g_autofree char *library = access(built, R_OK) == 0
                                   ? g_strdup(built)
                                   : g_build_filename(installed, library_name, NULL);
    g_autofree char *link = g_build_filename(folder, library_name, NULL);
    if (access(library, R_OK) != 0 || (symlink(library, link) != 0 && errno != EEXIST))
        return error_errno(error, "cannot use %s", library);
    return set_dial(folder, ahead_ms, error);
}

/* LD_PRELOAD cannot hold a path with a space or a colon. It then goes by the working directory. */
char **clock_add_environment(char **env, const char *folder)
{
    g_autofree char *dial = g_build_filename(folder, dial_name, NULL);
    const char *others = g_environ_getenv(env, "LD_PRELOAD");
    g_autofree char *libraries =
        g_strconcat(strpbrk(folder, " :") ? "." : folder, "/", library_name, " ", others, NULL);
    /* A program with AddressSanitizer would refuse to start after another library. */
    env = g_environ_setenv(env, "ASAN_OPTIONS", "verify_asan_link_order=0", FALSE);
    env = g_environ_setenv(env, "LD_PRELOAD", libraries, TRUE);
    return g_environ_setenv(env, DIAL_VARIABLE, dial, TRUE);
}

bool clock_move(const char *folder, int64_t shift_ms, int64_t *readings, struct error *error)
{
    struct dial *dial = map_dial(folder, error);
    if (!dial)
        return false;
    dial->shift_ms = shift_ms;
    *readings += atomic_exchange(&dial->readings, 0);
    munmap(dial, sizeof *dial);
    return true;
}

static bool runs_go(pid_t pid)
{
    g_autofree char *program = g_strdup_printf("/proc/%d/exe", pid);
    return vdso_is_needed(program);
}

bool clock_set_ahead(const char *folder, pid_t group, int64_t ahead_ms, struct error *error)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        pid_t pid = (pid_t)g_ascii_strtoll(name, NULL, 10);
        /* The second look excuses a process that has just ended. */
        if (pid > 0 && getpgid(pid) == group && runs_go(pid) &&
            !vdso_set_ahead(pid, ahead_ms, error) && runs_go(pid))
            return false;
    }
    return set_dial(folder, ahead_ms, error);
}

/* A process that has ended maps nothing. */
bool clock_require_reach(pid_t pid, struct error *error)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid);
    g_autofree char *dial = g_strconcat("/", dial_name, "\n", NULL);
    g_autofree char *maps = NULL;
    return runs_go(pid) || !g_file_get_contents(path, &maps, NULL, NULL) || !*maps ||
           strstr(maps, dial) ||
           error_set(
               error, ERROR_UNSUPPORTED,
               "it has not loaded %s: it is linked statically, or its environment was cleared",
               library_name);
}
