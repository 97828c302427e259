#include "dev/testing/toy_clients.h"

enum { CLIENTS = 3 };

static int roll(const struct toy_clients *clients, int sides)
{
    return (int)random_below(clients->random, sides);
}

enum toy_turn toy_clients_next(struct toy_clients *clients, int *index)
{
    int running = 0;
    int pending = 0;
    for (int i = 0; i < clients->begun; i++) {
        running += clients->ops[i].must_end;
        pending += clients->ops[i].must_act;
    }
    while (clients->begun < clients->count || running + pending > 0) {
        *index = roll(clients, MIN(clients->begun + 1, clients->count));
        bool *must_act = &clients->ops[*index].must_act;
        bool *must_end = &clients->ops[*index].must_end;
        if (*index == clients->begun && running < CLIENTS)
            return TOY_BEGIN;
        if (*must_act && (!clients->ops[*index].is_unknown || roll(clients, 3) == 0)) {
            *must_act = false;
            return TOY_ACT;
        }
        if (*must_end && (!*must_act || roll(clients, 2) == 0)) {
            *must_end = false;
            return TOY_END;
        }
    }
    return TOY_OVER;
}

void toy_clients_expect(struct toy_clients *clients, enum outcome outcome)
{
    int index = clients->begun++;
    g_assert(index < TOY_CLIENT_OPS);
    clients->ops[index].is_unknown = outcome == OUTCOME_UNKNOWN;
    clients->ops[index].must_end = true;
    clients->ops[index].must_act =
        outcome == OUTCOME_OK || (outcome == OUTCOME_UNKNOWN && roll(clients, 3) > 0);
}
