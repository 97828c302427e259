/* The names of those headers of a request that decide which replies fit it. No value is kept. The
 * table is there only once some request has had one. */
#pragma once

#include "history/history.h"
#include "history/record.h"

/* `request` is finished, as the proxy reports it. */
void request_headers_record(struct history *history, const cJSON *request);

/* The request with this id as the proxy would report it, with service, step, method, target and
 * those headers; or NULL. The caller frees it. */
cJSON *request_headers_recall(const struct record *record, int64_t id);
