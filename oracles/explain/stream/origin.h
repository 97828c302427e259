/* Tells where the source has a record. */
#pragma once

#include "oracles/explain/story.h"

/* `write_id` is that of a row which was sent to `sink`. */
void origin_tell(struct teller *teller, const struct stream_record *sink, int64_t write_id);
