#include "run/faults/fault.h"

void fault_hit(struct fault *fault, struct node *node, const struct parked *parked)
{
    fault->hits++;
    cluster_disturb(fault->cluster, node);
    history_hit(fault->cluster->history, fault->plan->id, node->name, parked ? parked->step : NULL,
                parked ? parked->id : 0);
    history_fault_hits(fault->cluster->history, fault->plan->id, fault->hits);
}

bool fault_is_aimed(const struct fault *fault)
{
    return fault->injector->is_aimed && fault->injector->is_aimed(fault);
}

bool fault_goes_by_time(const struct fault *fault)
{
    return !fault_is_aimed(fault) && !fault->injector->is_sudden &&
           fault->plan->family != FAMILY_JOB;
}

struct node *parked_party(const struct parked *parked)
{
    const struct plan *plan = parked->sender->cluster->plan;
    return plan->stream && plan->is_lockstep && parked->sender->service ? NULL : parked->sender;
}

struct node *fault_node(const struct fault *fault, const char *name)
{
    struct node *node = cluster_node(fault->cluster, name);
    g_assert(node);
    return node;
}
