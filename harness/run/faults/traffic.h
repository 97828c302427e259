/* Takes the proxy's events: records finished requests, and leads each parked one through the
 * active faults, in the plan's order.
 *
 * In lockstep an actor's request at a mutable step first stops at a gate, and so does its reply.
 * What a fault holds there goes on only between turns. */
#pragma once

#include "run/faults/fault.h"

struct traffic;

/* Borrows `faults`, an array of struct fault. */
struct traffic *traffic_new(struct cluster *cluster, GArray *faults);
void traffic_free(struct traffic *traffic);

bool traffic_collect(struct traffic *traffic, struct error *error);

/* Asks the faults about what they hold. */
void traffic_review(struct traffic *traffic);

/* Whether some request is held until `actor` has landed an operation. */
bool traffic_awaits(const struct traffic *traffic, const char *actor);

/* The rest is for lockstep. */

void traffic_set_gate(struct traffic *traffic, bool is_closed);

/* What an actor's parked requests say of it. */
enum stance {
    STANCE_NONE,
    STANCE_AT_GATE, /* all of them are */
    STANCE_HELD,    /* a fault holds one, and none is moving */
    STANCE_MOVING,  /* one is at the server, or waits for a fault that needs no other client */
};

enum stance traffic_stance(const struct traffic *traffic, const struct node *actor);

/* Lets the actor's oldest request or reply through the gate. */
void traffic_admit(struct traffic *traffic, const struct node *actor);

/* Offers the faults to let go of what they hold for `actor`. If one does, the senders get the turn.
 * `is_last` tells them that nothing else can move. */
bool traffic_release(struct traffic *traffic, const struct node *actor, bool is_last);

/* A stream has no gate, since its steps take turns as a whole. */

/* How many parties have a request held; if `for_rivals`, by a fault that has some. */
int traffic_count_held(const struct traffic *traffic, bool for_rivals);

/* Tells the faults that nothing else can move. */
void traffic_give_up_holds(struct traffic *traffic);
