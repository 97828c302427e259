/* All that a cluster asks of the operating system. Tests of the runner put a scripted platform in
 * its place (dev/testing/scripted.h), and so need no process and no waiting. */
#pragma once

#include "system/proxy/proxy.h"

struct node;

struct platform {
    struct proxy *(*start_proxy)(struct event_base *base, const struct proxy_config *config,
                                 struct error *error);
    /* Sets the node's pid and, unless it is a service, its driver. */
    bool (*launch)(struct node *node, struct error *error);
    /* What tells when a service that is about to be launched is ready. */
    struct probe *(*probe)(const struct node *node);
    /* These three are for a node that has a pid. The signal goes to its whole process group. */
    bool (*signal)(const struct node *node, int signal_number);
    /* False while the process runs, unless it `waits` for its end. `status` is as wait's. */
    bool (*reap)(const struct node *node, bool waits, int *status);
    /* Puts its clock as far ahead as its cluster says. */
    bool (*set_clock)(const struct node *node, struct error *error);
    /* Waits for an event, and moves the bytes of every channel. */
    bool (*wait)(struct event_base *base);
};

extern const struct platform platform_linux;
