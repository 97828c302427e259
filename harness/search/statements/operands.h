/* The inventor's draws of each kind's operands. */
#pragma once

#include "search/statements/inventor.h"

/* Each gives `op`, which has its id and kind, the operands of a statement. False if none fits. */
bool operands_draw_write(struct inventor *inventor, enum op_kind kind, cJSON *op);
bool operands_draw_read(struct inventor *inventor, enum op_kind kind, cJSON *op);
bool operands_draw_maintenance(struct inventor *inventor, enum op_kind kind, cJSON *op);
bool operands_draw_alteration(struct inventor *inventor, enum op_kind kind, cJSON *op);

/* The name of one of the table's tags or branches, or of its branches alone; NULL if it has none.
 */
const char *operands_pick_ref(struct inventor *inventor, bool only_branches);
