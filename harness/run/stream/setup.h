/* The set-up of a stream. */
#pragma once

#include "run/stream/stream_load.h"

/* Its `set_up`. Makes the table and the topics, and waits until the jobs run. */
bool setup_stream(void *context, struct error *error);

/* Notes the versions of the nodes that the case involves so far, and checks its readers. */
bool setup_meet_nodes(const struct stream_load *load, struct error *error);
