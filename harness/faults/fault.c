#include "faults/fault.h"

#include <string.h>

void fault_hit(struct fault *fault, struct node *node, const struct parked *parked)
{
    fault->hits++;
    site_disturb(fault->site, node);
    history_hit(fault->site->history, fault->plan->id, node->name,
                parked ? json_text(parked->event, "step") : NULL, parked ? parked->id : 0);
    history_fault_hits(fault->site->history, fault->plan->id, fault->hits);
}

bool fault_is(const struct fault *fault, const char *name)
{
    return strcmp(fault->plan->name, name) == 0;
}

int64_t fault_option(const struct fault *fault, const char *key)
{
    return json_int(fault->plan->json, key);
}

struct node *fault_node(const struct fault *fault, const cJSON *name)
{
    struct node *node = site_node(fault->site, name->valuestring);
    g_assert(node);
    return node;
}
