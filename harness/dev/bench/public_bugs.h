/* The file of public bugs that `bench recall` looks for. docs/performance.md describes it. */
#pragma once

#include "reports/result/result.h"

#define PUBLIC_BUGS_PATH "fixtures/bugs/public.json"

/* Its checked list of bugs, which the caller frees. */
cJSON *public_bugs_read(const char *path, struct error *error);

/* The bug's stack at its `release`, "affected" or "fixed". The caller frees it, and its `name`. */
cJSON *public_bug_stack(const cJSON *bug, const char *release, char **name, struct error *error);

/* Whether one search can meet both: they are of one release on one stack. */
bool public_bugs_share_release(const cJSON *a, const cJSON *b);

/* Whether the anomaly has one of the bug's kinds, operations and causes. */
bool public_bug_fits(const cJSON *bug, const struct reported_anomaly *anomaly);

/* Whether `result`, of the same case on the fixed release, ran to its end without that anomaly. */
bool public_bug_is_gone(const struct reported_anomaly *anomaly, const struct result *result);
