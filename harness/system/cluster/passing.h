/* Time passes for all nodes at once. Their wall clocks jump, and stay ahead of ours for as long as
 * the cluster lives. Monotonic clocks and timers stay as they are. */
#pragma once

#include "system/cluster/cluster.h"

/* Why time cannot pass for that stack on this machine, or NULL. Borrowed. */
const char *passing_obstacle(const struct stack *stack);

/* Moves every node's clock forward, also of those that start later. No call may be in flight.
 * Fails with ERROR_UNSUPPORTED where time cannot pass. */
bool cluster_pass_time(struct cluster *cluster, int64_t ms, struct error *error);

/* What the nodes' clocks show, in milliseconds since 1970. */
int64_t passing_now_ms(const struct cluster *cluster);

/* If that member is a time that a node has told, it becomes what our clock showed then. */
void passing_make_real(const struct cluster *cluster, cJSON *object, const char *key);

/* Whether so many years have passed that the next case should get a new cluster. */
bool passing_has_gone_far(const struct cluster *cluster);
