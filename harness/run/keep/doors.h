/* The ways into a stack that is kept: a port of the user's loopback interface for each HTTP
 * service, and a socket in the run folder for the SQL prompt.
 *
 * A socket stays in the network namespace where it was opened. So the doors are opened before the
 * sandbox starts, and are served from inside it. */
#pragma once

#include "spec/stack/stack.h"

struct door {
    const char *service; /* borrowed */
    int port, fd;
};

struct doors {
    GArray *services; /* struct door */
    char *folder;
    int prompt_fd; /* it listens */
};

struct doors *doors_open(const struct stack *stack, const char *folder, struct error *error);
void doors_close(struct doors *doors); /* accepts NULL */

typedef struct doors doors_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(doors_t, doors_close)

#define DOORS_ADDRESS "127.0.0.1"

/* A connection to the prompt of the stack that is kept for `folder`, or -1. */
int doors_enter_prompt(const char *folder, struct error *error);
