/* Which jobs a stream case has, and what their driver is told of each. */
#pragma once

#include "system/cluster/cluster.h"

/* An array of objects with a `job`, and for a layer its `table`. The caller frees it. */
cJSON *job_specs_make(const struct cluster *cluster);

/* The name of a topic of the current case. The caller frees it. */
char *job_specs_topic(const struct cluster *cluster, int topic);

/* The name of the table into which a follower copies the case's. The caller frees it. */
char *job_specs_copy(const struct cluster *cluster);

/* The greatest sum of the parallelism of those jobs at any time of the case. */
int64_t job_specs_most_slots(const struct cluster *cluster, const cJSON *specs);

/* The declared sources that go with those `sinks` (cluster.h), each with its "topic". */
cJSON *job_specs_sources(const struct plan *plan, const cJSON *sinks);

/* Tells a job the real names of both. */
void job_specs_name_tables(cJSON *spec, const struct plan *plan, const cJSON *sinks);
