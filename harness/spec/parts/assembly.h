/* Puts a stack file together: its parts are composed, and its other keys are laid over them. */
#pragma once

#include "base/json.h"

/* The complete stack of the file at `path`. Each of `with`, which may be NULL, is a part to swap
 * in, and those that change the stack are appended to its `name`. So is `rival`, an engine or NULL.
 */
cJSON *assembly_load(const char *path, const GPtrArray *with, const char *rival, GString *name,
                     struct error *error);
