/* Faults at one step of the table's protocol. Positions count for each sender alone, so one
 * sender's retries do not move another's. A fault that acts after applying counts only requests
 * that the server accepted. */
#include "base/clock.h"
#include "faults/fault.h"

#include <signal.h>
#include <string.h>

static bool start(struct fault *fault, struct error *error)
{
    fault_watch_steps(fault);
    return true;
}

static bool acts_on_reply(const struct fault *fault)
{
    return g_str_has_prefix(fault->plan->name, "apply-then-") || fault_is(fault, "kill-after");
}

/* The last word of the fault's name says how the exchange ends. */
static enum handling end_exchange(struct fault *fault, struct parked *parked)
{
    struct proxy *proxy = fault->site->proxy;
    const char *how = strrchr(fault->plan->name, '-') + 1;
    fault_hit(fault, parked->sender, parked);
    if (strcmp(how, "hang") == 0)
        return HANDLING_HOLD;
    if (g_str_has_prefix(fault->plan->name, "kill-"))
        node_stop(parked->sender, SIGKILL);
    if (g_ascii_isdigit(*how))
        proxy_answer(proxy, parked->id, (int)g_ascii_strtoll(how, NULL, 10));
    else if (strcmp(how, "close") == 0)
        proxy_close(proxy, parked->id);
    else
        proxy_reset(proxy, parked->id);
    return HANDLING_DONE;
}

static enum handling strip_header(struct fault *fault, struct parked *parked)
{
    const char *header = json_text(fault->plan->json, "header");
    g_autofree char *lower = g_ascii_strdown(header, -1);
    if (json_lists(json_get(parked->event, "headers"), lower)) {
        parked->strip_header = header;
        fault_hit(fault, parked->sender, parked);
    }
    return HANDLING_PASS;
}

static enum handling intercept(struct fault *fault, struct parked *parked)
{
    if (acts_on_reply(fault) != parked->has_reply) {
        parked->park_reply |= acts_on_reply(fault);
        return HANDLING_PASS;
    }
    if (parked_was_rejected(parked) || !fault_is_due(fault, parked->sender))
        return HANDLING_PASS;
    if (fault_is(fault, "hold"))
        return HANDLING_HOLD;
    return fault_is(fault, "strip-header") ? strip_header(fault, parked)
                                           : end_exchange(fault, parked);
}

static bool rival_has_landed(const struct fault *fault, const struct parked *parked)
{
    JSON_EACH (name, json_get(fault->plan->json, "rival")) {
        if (fault_node(fault, name)->landed_us >= parked->held_us)
            return true;
    }
    return false;
}

/* A hold is a hit only if a rival did land in it. */
static enum handling release(struct fault *fault, struct parked *parked)
{
    site_disturb(fault->site, parked->sender);
    if (rival_has_landed(fault, parked)) {
        fault_hit(fault, parked->sender, parked);
        return HANDLING_PASS;
    }
    bool expired = parked->held_us <= clock_after_ms(-fault_option(fault, "hold_ms"));
    if (fault->state == FAULT_ACTIVE && !expired)
        return HANDLING_HOLD;
    if (fault_is(fault, "hold"))
        return HANDLING_PASS;
    proxy_reset(fault->site->proxy, parked->id);
    return HANDLING_DONE;
}

const struct fault_family request_family = {
    .name = "request", .aimed = true, .start = start, .intercept = intercept, .release = release};
