/* A bug report in Markdown, for the maintainers of the software under test. It can be acted on
 * without lakequake. */
#pragma once

#include "base/error.h"

/* Of the case in `folder`. An input error unless that is a violation. The caller frees the text. */
char *issue_render(const char *folder, struct error *error);
