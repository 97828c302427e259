#include "site/site.h"

#include "base/clock.h"
#include "base/each.h"
#include "plan/rows.h"
#include "site/equipment.h"
#include "site/jobs.h"
#include "site/wiring.h"

#include <string.h>

static void add_node(struct site *site, const char *name, enum node_role role, const cJSON *program)
{
    g_ptr_array_add(site->nodes, node_new(site, name, role, program));
}

static const cJSON *program_of(const struct plan *plan, const char *actor)
{
    if (!plan->stream)
        return json_get(plan->stack, "driver");
    if (!g_str_has_prefix(actor, "reader-"))
        return json_get(plan->stack, "source");
    return json_get(json_get(plan->stack, "readers"), actor + strlen("reader-"));
}

static void add_nodes(struct site *site)
{
    const cJSON *stack = site->plan->stack;
    JSON_EACH (service, json_get(stack, "services"))
        add_node(site, service->string, NODE_SERVICE, service);
    POINTERS_EACH (char, actor, site->plan->actors)
        add_node(site, actor, NODE_ACTOR, program_of(site->plan, actor));
    if (site->plan->stream)
        add_node(site, "operator", NODE_ACTOR, json_get(stack, "job"));
    add_node(site, "auditor", NODE_OBSERVER, json_get(stack, "driver"));
    add_node(site, "inspector", NODE_OBSERVER,
             json_get(json_get(stack, "table_format"), "inspector"));
}

bool site_open(struct site *site, struct error *error)
{
    site->nodes = g_ptr_array_new_with_free_func((GDestroyNotify)node_free);
    if (!wiring_make_hub(site, error))
        return false;
    add_nodes(site);
    return wiring_connect(site, error) && equipment_fit(site, error);
}

void site_close(struct site *site)
{
    g_clear_pointer(&site->jobs, jobs_free);
    g_clear_pointer(&site->table, cJSON_Delete);
    g_clear_pointer(&site->nodes, g_ptr_array_unref);
    g_clear_pointer(&site->proxy, proxy_stop);
    g_clear_pointer(&site->disk, disk_stop);
}

bool site_begin_case(struct site *site, const struct plan *plan, struct history *history,
                     const char *logs, struct error *error)
{
    g_autofree char *name =
        site->cases++ ? g_strdup_printf("quake%d", site->cases) : g_strdup("quake");
    site->plan = plan;
    site->history = history;
    g_clear_pointer(&site->jobs, jobs_free);
    cJSON_Delete(site->table);
    site->table = rows_table(plan, name);
    if (site->disk)
        disk_forget_hits(site->disk);
    POINTERS_EACH (struct node, node, site->nodes) {
        node->starts = 0;
        node->may_time_out = false;
        if (!node_log_into(node, logs, error))
            return false;
    }
    if (plan->stream)
        site->jobs = jobs_new(site);
    return true;
}

cJSON *site_new_call(const struct site *site, const char *name)
{
    cJSON *call = driver_new_call(name);
    json_set_copy(call, "table", site->table);
    return call;
}

bool site_step(struct site *site, struct error *error)
{
    POINTERS_EACH (struct node, node, site->nodes) {
        if (!node_step(node, error))
            return false;
    }
    return (!site->disk || disk_poll(site->disk, error)) &&
           (!site->jobs || jobs_step(site->jobs, error));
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
