/* A request that outlives its sender, as one does in a slow network or a server's queue. The sender
 * is killed, and the request arrives between a successor's `after` request and its reply, so that
 * what the successor has just learnt is already out of date. It strikes once. */
#include "base/clock.h"
#include "faults/fault.h"

#include <signal.h>

/* A request parks at its first bytes. This lets the sender finish it. */
enum { SENDING_MS = 200 };

enum stage { LATE_WAITING, LATE_SENDING, LATE_ORPHANED, LATE_DUE, LATE_FORWARDED, LATE_OVER };

struct late {
    enum stage stage;
    int64_t orphan;
    int64_t successors; /* `after` replies since the kill */
};

static bool start(struct fault *fault, struct error *error)
{
    fault->own = g_new0(struct late, 1);
    fault_watch_steps(fault);
    return true;
}

static enum handling intercept(struct fault *fault, struct parked *parked)
{
    struct late *late = fault->own;
    const char *step = json_text(parked->event, "step");
    if (late->stage == LATE_WAITING && !parked->has_reply &&
        json_is(fault->plan->json, "step", step) && fault_is_due(fault, parked->sender)) {
        *late = (struct late){LATE_SENDING, parked->id};
        proxy_keep(fault->site->proxy, parked->id);
        return HANDLING_WAIT;
    }
    if (late->stage != LATE_ORPHANED || !json_is(fault->plan->json, "after", step))
        return HANDLING_PASS;
    parked->passage.parks_reply = true;
    if (!parked->has_reply || ++late->successors < fault_option(fault, "after_nth"))
        return HANDLING_PASS;
    late->stage = LATE_DUE;
    return HANDLING_WAIT;
}

static enum handling release(struct fault *fault, struct parked *parked)
{
    struct late *late = fault->own;
    bool expired = parked_has_expired(parked, fault);
    site_disturb(fault->site, parked->sender);
    if (fault->state != FAULT_ACTIVE || expired || late->stage == LATE_OVER) {
        late->stage = LATE_OVER;
        return HANDLING_PASS;
    }
    if (parked->id != late->orphan)
        return HANDLING_WAIT;
    if (late->stage == LATE_SENDING && parked->held_us <= clock_after_ms(-SENDING_MS)) {
        node_stop(parked->sender, SIGKILL);
        parked->is_orphan = true;
        late->stage = LATE_ORPHANED;
    }
    if (late->stage != LATE_DUE)
        return HANDLING_WAIT;
    fault_hit(fault, parked->sender, parked);
    late->stage = LATE_FORWARDED;
    return HANDLING_PASS;
}

/* If the successor never made that request, the orphan lands before the window closes. */
static bool is_busy(struct fault *fault)
{
    struct late *late = fault->own;
    if (late->stage == LATE_ORPHANED)
        late->stage = LATE_DUE;
    return late->stage != LATE_WAITING && late->stage != LATE_OVER;
}

static void done(struct fault *fault, int64_t request)
{
    struct late *late = fault->own;
    if (request == late->orphan)
        late->stage = LATE_OVER;
}

const struct fault_family late_family = {.name = "request",
                                         .aimed = true,
                                         .start = start,
                                         .is_busy = is_busy,
                                         .intercept = intercept,
                                         .release = release,
                                         .done = done};
