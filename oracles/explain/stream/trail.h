/* Follows a record through the versions of the audited table. */
#pragma once

#include "oracles/explain/story.h"

/* Tells the commits that brought its row, brought it again or removed it. With `is_missed`, also
 * the one that went past it. The record must have been sent. */
void trail_tell(struct teller *teller, int64_t write_id, bool is_missed);
