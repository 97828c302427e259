#include "base/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

static volatile sig_atomic_t caught;
static volatile sig_atomic_t awaited;

static void on_signal(int number)
{
    caught = number;
    if (awaited)
        kill(awaited, SIGTERM);
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = on_signal};
    struct sigaction hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) /* as under nohup */
        sigaction(SIGHUP, &action, NULL);
}

int interrupt_signal(void)
{
    return caught;
}

bool interrupt_check(struct error *error)
{
    return !caught || error_set(error, ERROR_INTERRUPTED, "the run was interrupted");
}

int interrupt_wait(pid_t child)
{
    int status = 0;
    awaited = child;
    if (caught)
        kill(child, SIGTERM);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    awaited = 0;
    return status;
}
