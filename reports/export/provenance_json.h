#pragma once

#include "reports/result/provenance.h"

/* Sets the fields of result.json that tell of it. */
void provenance_set_json(cJSON *result, const struct provenance *provenance);
