/* What happens to a job as a whole: it is stopped and started again, or a task of it fails. A hit
 * is one job. A mishap happens to each checkpoint in its window instead, and a hit is one of those.
 */
#include "run/faults/fault.h"
#include "system/cluster/jobs.h"

static bool is_mishap(const struct fault *fault)
{
    return fault->plan->job.kind != JOB_FAILOVER && !job_fault_starts_anew(fault->plan->job.kind);
}

static bool start(struct fault *fault, struct error *error)
{
    static const char *const stopping_calls[] = {
        [JOB_SAVEPOINT] = "savepoint", [JOB_FORGET_STATE] = "stop", [JOB_RESUME] = "abandon"};
    enum job_fault kind = fault->plan->job.kind;
    if (is_mishap(fault)) {
        struct mishap_order order = {kind};
        mishaps_add(jobs_mishaps(fault->jobs), fault->own = g_memdup2(&order, sizeof order));
    } else if (kind == JOB_FAILOVER) {
        jobs_fail_over(fault->jobs);
    } else {
        jobs_restart(fault->jobs, stopping_calls[kind], fault->plan->job.parallelism);
    }
    return true;
}

static bool is_busy(struct fault *fault)
{
    return jobs_are_busy(fault->jobs);
}

static bool count(struct fault *fault, struct error *error)
{
    const struct mishap_order *order = fault->own;
    fault->hits = order ? order->hits : jobs_count(fault->jobs);
    return true;
}

static bool heal(struct fault *fault, struct error *error)
{
    mishaps_remove(jobs_mishaps(fault->jobs), fault->own);
    return true;
}

const struct injector job_injector = {
    .start = start, .is_busy = is_busy, .count = count, .heal = heal};
