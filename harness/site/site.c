#include "site/site.h"

#include "base/clock.h"
#include "base/each.h"
#include "site/wiring.h"

#include <string.h>

static void add_node(struct site *site, const char *name, enum node_role role, const cJSON *program)
{
    g_ptr_array_add(site->nodes, node_new(site, name, role, program));
}

static void add_nodes(struct site *site)
{
    const cJSON *stack = site->plan->stack;
    JSON_EACH (service, json_get(stack, "services"))
        add_node(site, service->string, NODE_SERVICE, service);
    POINTERS_EACH (char, actor, site->plan->actors)
        add_node(site, actor, NODE_ACTOR, json_get(stack, "driver"));
    add_node(site, "auditor", NODE_OBSERVER, json_get(stack, "driver"));
    add_node(site, "inspector", NODE_OBSERVER,
             json_get(json_get(stack, "table_format"), "inspector"));
}

/* A trap costs time on sockets too, so a node traps only the calls that its faults name. */
static bool trap_disk_calls(struct site *site, struct error *error)
{
    bool needed = false;
    ARRAY_EACH (struct plan_fault, fault, site->plan->faults) {
        JSON_EACH (target, strcmp(fault->family, "disk") == 0 ? fault->targets : NULL) {
            struct node *node = site_node(site, target->valuestring);
            if (!node->trapped_calls)
                node->trapped_calls = cJSON_CreateArray();
            JSON_EACH (call, json_get(fault->json, "calls"))
                json_push_text(node->trapped_calls, call->valuestring);
            needed = true;
        }
    }
    return !needed || (site->disk = disk_start(site->base, error));
}

bool site_open(struct site *site, struct error *error)
{
    site->nodes = g_ptr_array_new_with_free_func((GDestroyNotify)node_free);
    if (!wiring_make_hub(site, error))
        return false;
    add_nodes(site);
    return wiring_connect(site, error) && (!site->traps_disk || trap_disk_calls(site, error));
}

void site_close(struct site *site)
{
    g_clear_pointer(&site->nodes, g_ptr_array_unref);
    g_clear_pointer(&site->proxy, proxy_stop);
    g_clear_pointer(&site->disk, disk_stop);
}

bool site_step(struct site *site, struct error *error)
{
    POINTERS_EACH (struct node, node, site->nodes) {
        if (!node_step(node, error))
            return false;
    }
    return !site->disk || disk_poll(site->disk, error);
}

struct node *site_node(const struct site *site, const char *name)
{
    POINTERS_EACH (struct node, node, site->nodes) {
        if (strcmp(node->name, name) == 0)
            return node;
    }
    return NULL;
}

bool site_is_settled(const struct site *site)
{
    return proxy_is_settled(site->proxy) && (!site->disk || disk_is_settled(site->disk));
}

bool site_is_ready(const struct site *site)
{
    POINTERS_EACH (struct node, node, site->nodes) {
        if (node->wanted && node->state != NODE_READY)
            return false;
    }
    return site_is_settled(site);
}

void site_disturb(struct site *site, struct node *node)
{
    bool everyone = !node || node->role == NODE_SERVICE;
    POINTERS_EACH (struct node, each, site->nodes) {
        if (each == node || (everyone && each->role != NODE_OBSERVER))
            each->disturbed_us = clock_now_us();
    }
}
