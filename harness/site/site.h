/* A site: a running stack inside one worker. Its nodes, their network, the proxy between them and
 * the disk supervisor. It has no policy; the runner and the faults act on it. */
#pragma once

#include "disk/disk.h"
#include "history/history.h"
#include "plan/plan.h"
#include "proxy/proxy.h"
#include "site/node.h"

struct site {
    /* Given by the caller, and borrowed. */
    const struct plan *plan;
    struct event_base *base;
    struct history *history;
    const char *scratch; /* nodes keep their files here */
    const char *logs;
    bool isolated;   /* each node gets a network namespace; else all share loopback */
    bool traps_disk; /* the targets of disk faults run under the supervisor */

    struct host hub;
    GPtrArray *nodes; /* services, actors, then the auditor and the inspector */
    struct proxy *proxy;
    struct disk *disk;
};

/* Lays everything out and starts the proxy. No node is wanted yet. Close it after a failure too. */
bool site_open(struct site *site, struct error *error);
void site_close(struct site *site);

bool site_step(struct site *site, struct error *error);

struct node *site_node(const struct site *site, const char *name); /* NULL if there is none */

/* Whether the proxy and the disk supervisor have caught up with every order. */
bool site_is_settled(const struct site *site);

/* Whether, beyond that, every wanted node is ready. */
bool site_is_ready(const struct site *site);

/* Notes that a fault affects `node` now. A service, or NULL, affects all but the observers. */
void site_disturb(struct site *site, struct node *node);
