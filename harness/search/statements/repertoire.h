/* Which kinds of statement a hunted case has, and which of them comes next. */
#pragma once

#include "search/statements/inventor.h"

/* Sets the inventor's `kinds`. */
void repertoire_choose(struct inventor *inventor, bool is_serial);

enum op_kind repertoire_next(struct inventor *inventor, enum op_kind last);
