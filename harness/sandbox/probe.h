/* Readiness: sends a list of HTTP requests in order, without blocking, and repeats each until it
 * gets its status, by default any 2xx. A paused server accepts connections, so nothing less will
 * do. */
#pragma once

#include "base/json.h"

struct probe;

/* Takes `requests`: a service's `prepare` or `ready` list. */
struct probe *probe_start(const char *url, cJSON *requests);
void probe_free(struct probe *probe); /* accepts NULL */

/* Makes what progress it can. True once every request has succeeded. */
bool probe_step(struct probe *probe);

/* What went wrong last. Borrowed. */
const char *probe_complaint(const struct probe *probe);
