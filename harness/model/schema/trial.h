/* Declared tables are tried on sample records, so that a wrong "expect" starts nothing. */
#pragma once

#include "model/schema/tracer.h"

/* An input error names the sink. */
bool trial_run(const struct tracer_setting *setting, struct error *error);
