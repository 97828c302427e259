/* A sender that stalls in the middle of a request, as in a long garbage collection, and wakes after
 * it has been replaced. It is paused until the server has accepted a request of that step from
 * another target, and then goes on as if no time had passed. It strikes once. */
#include "faults/fault.h"

#include <signal.h>

struct zombie {
    struct node *paused; /* or NULL */
    int64_t request;
    bool is_replaced;
};

static bool start(struct fault *fault, struct error *error)
{
    fault->own = g_new0(struct zombie, 1);
    fault_watch_steps(fault);
    return true;
}

static enum handling intercept(struct fault *fault, struct parked *parked)
{
    struct zombie *zombie = fault->own;
    if (zombie->paused && parked->sender != zombie->paused) {
        parked->passage.parks_reply = true;
        zombie->is_replaced |= parked->has_reply && !parked_was_rejected(parked);
    }
    if (fault->hits > 0 || parked->has_reply || !fault_is_due(fault, parked->sender) ||
        !node_signal(parked->sender, SIGSTOP))
        return HANDLING_PASS;
    *zombie = (struct zombie){parked->sender, parked->id};
    zombie->paused->holds++;
    fault_hit(fault, parked->sender, parked);
    return HANDLING_WAIT;
}

static void wake(struct zombie *zombie)
{
    if (zombie->paused && --zombie->paused->holds == 0)
        node_signal(zombie->paused, SIGCONT);
    zombie->paused = NULL;
}

static enum handling release(struct fault *fault, struct parked *parked)
{
    struct zombie *zombie = fault->own;
    site_disturb(fault->site, parked->sender);
    if (fault->state == FAULT_ACTIVE && !zombie->is_replaced && !parked_has_expired(parked, fault))
        return HANDLING_WAIT;
    wake(zombie);
    return HANDLING_PASS;
}

static bool is_busy(struct fault *fault)
{
    return ((struct zombie *)fault->own)->paused != NULL;
}

static void done(struct fault *fault, int64_t request)
{
    struct zombie *zombie = fault->own;
    if (request == zombie->request)
        wake(zombie);
}

const struct fault_family zombie_family = {.name = "request",
                                           .start = start,
                                           .is_busy = is_busy,
                                           .intercept = intercept,
                                           .release = release,
                                           .done = done};
