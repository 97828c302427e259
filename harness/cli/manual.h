/* The man page, made from the commands' own help. */
#pragma once

#include "cli/command.h"

void manual_print(const struct command *const *commands, size_t count);
