#include "system/cluster/equipment.h"

#include "base/each.h"

static bool add_item(cJSON *equipment, const char *node, const char *item)
{
    cJSON *items = json_array_at(equipment, node);
    if (json_lists(items, item))
        return false;
    json_push_text(items, item);
    return true;
}

bool equipment_add(cJSON *equipment, const struct plan *plan, const struct machine *machine)
{
    bool has_grown = false;
    ARRAY_EACH (struct plan_fault, fault, plan->faults) {
        if (machine_obstacle(machine, fault))
            continue;
        POINTERS_EACH (char, target, fault->targets) {
            POINTERS_EACH (char, call, fault->calls)
                has_grown |= add_item(equipment, target, call);
        }
    }
    return has_grown;
}

bool equipment_fit(struct cluster *cluster, struct error *error)
{
    bool traps = false;
    POINTERS_EACH (struct node, node, cluster->nodes) {
        JSON_EACH (item, json_get(cluster->equipment, node->name)) {
            if (!node->trapped_calls)
                node->trapped_calls = cJSON_CreateArray();
            json_push_text(node->trapped_calls, item->valuestring);
            traps = true;
        }
    }
    return !traps || (cluster->disk = disk_start(cluster->base, error));
}
