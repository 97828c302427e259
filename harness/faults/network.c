/* Packet loss and partitions, by the kernel. A node's traffic all goes to or from the proxy in the
 * hub, so its packets are dropped where they arrive: in the node, and in the hub. A hit is one
 * packet. */
#include "base/each.h"
#include "faults/fault.h"
#include "sandbox/firewall.h"
#include "site/wiring.h"

static struct firewall *open_in(struct fault *fault, const struct host *host, struct error *error)
{
    struct firewall *firewall = firewall_open(&fault->site->hub, host, error);
    if (firewall)
        g_ptr_array_add(fault->firewalls, firewall);
    return firewall;
}

/* With `peer`, only the traffic for those services: the proxy's ports tell it apart. */
static bool drop_from(struct fault *fault, struct firewall *firewall, const struct host *sender,
                      const char *port_field, struct error *error)
{
    g_autoptr(GString) match = g_string_new(NULL);
    g_string_printf(match, "ip saddr %s", sender->address);
    const cJSON *peers = json_get(fault->plan->json, "peer");
    JSON_EACH (peer, peers) {
        if (peer == json_first(peers))
            g_string_append_printf(match, " tcp %s {", port_field);
        g_string_append_printf(match, " %d%s", wiring_proxy_port(fault_node(fault, peer)),
                               peer->next ? "," : " }");
    }
    int64_t percent = json_int_or(fault->plan->json, "percent", 100);
    return firewall && firewall_drop(firewall, fault->plan->id, match->str, percent, error);
}

static bool start(struct fault *fault, struct error *error)
{
    const struct host *hub = &fault->site->hub;
    bool incoming = !json_is(fault->plan->json, "direction", "out");
    bool outgoing = !json_is(fault->plan->json, "direction", "in");
    fault->firewalls = g_ptr_array_new_with_free_func((GDestroyNotify)firewall_close);
    struct firewall *at_hub = outgoing ? open_in(fault, hub, error) : NULL;
    JSON_EACH (name, fault->plan->targets) {
        const struct host *host = &fault_node(fault, name)->host;
        if ((outgoing && !drop_from(fault, at_hub, host, "dport", error)) ||
            (incoming && !drop_from(fault, open_in(fault, host, error), hub, "sport", error)))
            return false;
    }
    return true;
}

static bool count(struct fault *fault, struct error *error)
{
    int64_t dropped = 0;
    POINTERS_EACH (struct firewall, firewall, fault->firewalls) {
        if (!firewall_count(firewall, fault->plan->id, &dropped, error))
            return false;
    }
    fault->hits = dropped;
    return true;
}

static bool heal(struct fault *fault, struct error *error)
{
    POINTERS_EACH (struct firewall, firewall, fault->firewalls) {
        if (!firewall_remove(firewall, fault->plan->id, error))
            return false;
    }
    g_ptr_array_set_size(fault->firewalls, 0);
    return true;
}

const struct fault_family network_family = {
    .name = "network", .start = start, .count = count, .heal = heal};
