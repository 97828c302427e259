/* --keep: after its case, a cluster goes on running for the user to look into. */
#pragma once

#include "run/keep/doors.h"
#include "system/cluster/cluster.h"

/* Prints how to reach it, and serves the doors until `until_fd` has ended. The case's history is
 * sealed by now, and hears of none of this. */
bool keep_cluster(struct cluster *cluster, const struct doors *doors, int until_fd,
                  struct error *error);
