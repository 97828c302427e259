/* The order in which a few clients begin, carry out and end the operations of a toy history. Only
 * an unknown operation can end before it acts. */
#pragma once

#include "base/random.h"
#include "model/operation.h"

enum { TOY_CLIENT_OPS = 12 };

struct toy_clients {
    struct random *random;
    int count; /* of operations */
    int begun;
    struct {
        bool must_act, must_end, is_unknown;
    } ops[TOY_CLIENT_OPS];
};

enum toy_turn { TOY_OVER, TOY_BEGIN, TOY_ACT, TOY_END };

/* What happens next, and to which operation. After TOY_BEGIN, call toy_clients_expect. */
enum toy_turn toy_clients_next(struct toy_clients *clients, int *index);

/* How the operation that has just begun is to end. */
void toy_clients_expect(struct toy_clients *clients, enum outcome outcome);
