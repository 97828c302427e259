/* The stack's side of `lakequake sql`. One client at a time sends objects with `sql` and maybe an
 * `engine`, one a line. Each gets the reply of that engine's driver, with the `engine` added. */
#pragma once

#include "system/cluster/cluster.h"

struct prompt;

/* Borrows both. */
struct prompt *prompt_new(struct cluster *cluster, int listener_fd);
void prompt_free(struct prompt *prompt);

/* Takes every step that is possible now. */
void prompt_step(struct prompt *prompt);

/* Tells the client if it waits for that node, which has failed for good. */
void prompt_note_failure(struct prompt *prompt, const struct node *node, const char *message);
