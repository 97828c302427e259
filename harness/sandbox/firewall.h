/* Packet drops in one host of the sandbox's network. Rules come in numbered groups, and each group
 * counts the packets that it dropped. */
#pragma once

#include "sandbox/network.h"

#include <stdint.h>

struct firewall;

/* The calling process must be in the hub's namespace, and stays there. */
struct firewall *firewall_open(const struct host *hub, const struct host *host,
                               struct error *error);
void firewall_close(struct firewall *firewall); /* accepts NULL; rules stay */

/* Drops `percent` of the arriving packets that fit `match`, an nftables expression. Dropping on
 * arrival is real loss: a drop on the way out would tell the sender at once. */
bool firewall_drop(struct firewall *firewall, int group, const char *match, int64_t percent,
                   struct error *error);

/* Adds the group's drops to `count`. The group must exist. */
bool firewall_count(struct firewall *firewall, int group, int64_t *count, struct error *error);
bool firewall_remove(struct firewall *firewall, int group, struct error *error);
