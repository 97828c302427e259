/* JSON Schemas for editors, made from the shapes that lakequake itself checks files by. */
#pragma once

#include "base/document.h"

/* The caller frees it. */
cJSON *json_schema_of(const struct document_kind *kind);
