#include "system/cluster/platform.h"

#include "system/clock/clock.h"
#include "system/cluster/cluster.h"
#include "system/cluster/launch.h"

#include <signal.h>
#include <sys/wait.h>

static bool signal_group(const struct node *node, int signal_number)
{
    return kill(-node->pid, signal_number) == 0;
}

static bool reap(const struct node *node, bool waits, int *status)
{
    siginfo_t peek = {0};
    waitid(P_PID, (id_t)node->pid, &peek, WEXITED | WNOHANG | WNOWAIT);
    if (peek.si_pid == 0 && !waits)
        return false;
    signal_group(node, SIGKILL); /* the rest of it, while the zombie still holds the id */
    waitpid(node->pid, status, 0);
    return true;
}

static bool set_clock(const struct node *node, struct error *error)
{
    return clock_set_ahead(node->folder, node->pid, node->cluster->ahead_ms, error) &&
           (node->state != NODE_READY || clock_require_reach(node->pid, error));
}

static bool wait_for_event(struct event_base *base)
{
    return event_base_loop(base, EVLOOP_ONCE) == 0;
}

const struct platform platform_linux = {
    .start_proxy = proxy_start,
    .launch = launch_process,
    .probe = launch_probe,
    .signal = signal_group,
    .reap = reap,
    .set_clock = set_clock,
    .wait = wait_for_event,
};
