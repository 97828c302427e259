/* The fields that only the result of a stream case has. */
#pragma once

#include "history/flow_record.h"

/* Adds "stream" to `result`, and to each of its "faults" what that did to the jobs. */
void stream_add_to_result(cJSON *result, const struct flow_record *flow);
