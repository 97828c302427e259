/* Classes of cells: those that should all end alike, so that a sweep tries one of each first.
 *
 * - Faults are alike at one type of request if the client behaves alike (behaviour.h).
 * - A fault that the client gets over by sending the request again only delays it.
 * - A write that arrives twice, unnoticed, matters by its type and by the rival in between.
 * - A kill matters by the writes to shared state before it, and by whether it leaves files.
 * - Each pair of operations counts where the rival comes just before the subject's commit.
 * Elsewhere only the rival's sort does (meeting.h).
 * - A rival cannot change what a subject does that sends no more. */
#pragma once

#include "search/behaviour.h"
#include "search/cells.h"

/* What a behaviour is learnt for: a type of request, with a fault. NULL for a fault that needs no
 * learning, such as a kill. The text is interned. */
const char *classes_name_question(const struct cell *cell);

/* The same for its type of request alone. */
const char *classes_name_request(const struct position *position);

/* `behaviour` is the answer to its question, or NULL; a fault is then like no other. The caller
 * frees the name. */
char *classes_name(const struct stack *stack, const struct cell *cell,
                   const struct behaviour *behaviour);
