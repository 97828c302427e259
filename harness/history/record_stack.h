/* What a record tells of the stack that it ran on. The caller frees each answer. */
#pragma once

#include "history/record.h"

/* Package to version; to its files for a local build, and to "A..B" for an upgrade. */
cJSON *record_versions(const struct record *record);

/* The user's files, each with its `path` and `sha256`, for the caller to free; or NULL. */
cJSON *record_own_files(const struct record *record);

/* The services that the table's requests go to, and those of the engine that they come from. */
GPtrArray *record_table_services(const struct record *record);
GPtrArray *record_engine_services(const struct record *record);

/* The call that its library's users write for that operation, or NULL. It is borrowed. */
const char *record_library_call(const struct record *record, const struct operation *op);

/* The set of enum answer that its engines may give. */
unsigned record_legal_answers(const struct record *record);
