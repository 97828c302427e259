/* A reply of the proxy's own, in place of the server's. The connection ends after it. */
#pragma once

#include "system/proxy/link.h"

/* For a parked request or reply. If the answer echoes the request's body, the link is first
 * LINK_ANSWERING, until that has arrived. */
void answer_begin(struct link *link, const cJSON *order);

/* Goes on with a link that is answering. */
void answer_step(struct link *link);
