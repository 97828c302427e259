/* What must be retained in a statement case, where that goes by age. Time is what `pass-time` has
 * added; the seconds that a case really takes count only against an age below a minute or so. */
#pragma once

#include "history/record.h"

/* As retention_required. */
bool *ages_required(const struct record *record);

/* Whether the table's properties let it forget versions and refs that were given no age. */
bool ages_table_forgets(const struct record *record);

/* Whether an expiry can have removed a ref with that name. */
bool ages_ref_may_be_gone(const struct record *record, const char *name);
