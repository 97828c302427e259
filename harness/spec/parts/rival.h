/* A second engine that writes a stack's table. It is composed as if it were the stack's writer, and
 * what it brings as such goes under the stack's key "rival". */
#pragma once

#include "spec/parts/lineup.h"

/* `stack` is the complete stack of `lineup`. */
bool rival_add(cJSON *stack, const struct lineup *lineup, const struct part *engine,
               struct error *error);
