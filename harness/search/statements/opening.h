/* The opening of a statement case: its table and its first statements, as JSON. A mutant has the
 * opening of its parent, and goes on in its own way. It also keeps the parent's `kinds` and whether
 * that was `serial`, since not every two statements may meet. */
#pragma once

#include "search/statements/inventor.h"

/* Of all that the inventor has drawn, for the caller to free. NULL if the table is ever missing. */
cJSON *opening_of(const struct inventor *inventor, bool is_serial);

/* A copy that ends with the statement of that id. */
cJSON *opening_cut(const cJSON *opening, int64_t last);

/* Opens an inventor that has the opening's statements, as far as the driver can still do them. */
bool opening_resume(struct inventor *inventor, const cJSON *opening, struct error *error);
