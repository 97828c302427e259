/* --revision and --label: what the user says of a run, for its reports. */
#pragma once

#include "cli/command.h"

/* Each name to its value, for the caller to free. */
cJSON *labels_read(const struct arguments *arguments, struct error *error);
