/* A file of the user's own records, which a source sends in place of generated ones. */
#pragma once

#include "base/json.h"

struct own_record {
    cJSON *row; /* spelled (spelling.h) */
    bool removes;
};

/* Reads the file that a source names as "records" into its "loaded_records", so that a plan needs
 * the file no more. `resolved` is the same source from schema_resolve. An error names the line. */
bool own_records_load(cJSON *source, const cJSON *resolved, struct error *error);

/* One of those: a row, or Debezium's envelope of one. */
struct own_record *own_records_parse(const cJSON *resolved, const char *text, struct error *error);
void own_record_free(struct own_record *record); /* accepts NULL */
