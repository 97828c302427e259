/* AWS Signature Version 4 at a time of our choice. libcurl signs only with the real time: given a
 * date, the releases of Debian 12 send it twice. */
#pragma once

#include "base/json.h"

/* Replaces `sigv4` and `credentials` of a service's `prepare` or `ready` request with the headers
 * that they stand for. `host` has the port. A request with no `sigv4` stays as it is. */
void signature_add(cJSON *request, const char *host, int64_t now_ms);
