/* Holds requests until `together` of them wait, and lets them go at the same moment. Taking turns
 * hides the races inside a server, and chance seldom meets them. */
#include "faults/fault.h"

struct flock {
    int64_t waiting;
    int64_t leaving; /* the oldest so many of those that are held */
};

static bool start(struct fault *fault, struct error *error)
{
    fault->own = g_new0(struct flock, 1);
    fault_watch_steps(fault);
    return true;
}

static enum handling intercept(struct fault *fault, struct parked *parked)
{
    struct flock *flock = fault->own;
    if (parked->has_reply || !fault_is_due(fault, parked->sender))
        return HANDLING_PASS;
    if (++flock->waiting == fault_option(fault, "together"))
        *flock = (struct flock){0, flock->leaving + flock->waiting};
    return HANDLING_HOLD;
}

static enum handling release(struct fault *fault, struct parked *parked)
{
    struct flock *flock = fault->own;
    site_disturb(fault->site, parked->sender);
    if (flock->leaving > 0) {
        flock->leaving--;
        fault_hit(fault, parked->sender, parked);
        return HANDLING_PASS;
    }
    if (fault->state == FAULT_ACTIVE && !parked_has_expired(parked, fault))
        return HANDLING_HOLD;
    flock->waiting--;
    return HANDLING_PASS;
}

const struct fault_family flock_family = {.name = "request",
                                          .aimed = true,
                                          .in_flock = true,
                                          .start = start,
                                          .intercept = intercept,
                                          .release = release};
