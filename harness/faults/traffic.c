#include "faults/traffic.h"

#include "base/clock.h"
#include "base/each.h"

struct traffic {
    struct site *site;
    GArray *faults;
    GPtrArray *held; /* struct parked */
};

static void parked_free(void *pointer)
{
    struct parked *parked = pointer;
    cJSON_Delete(parked->event);
    g_free(parked);
}

struct traffic *traffic_new(struct site *site, GArray *faults)
{
    struct traffic *traffic = g_new(struct traffic, 1);
    *traffic = (struct traffic){site, faults, g_ptr_array_new_with_free_func(parked_free)};
    return traffic;
}

void traffic_free(struct traffic *traffic)
{
    g_ptr_array_unref(traffic->held);
    g_free(traffic);
}

static struct fault *holder_of(const struct traffic *traffic, const struct parked *parked)
{
    return &g_array_index(traffic->faults, struct fault, parked->next_fault - 1);
}

/* Continues with the faults that have not seen it. True if one of them holds it. */
static bool lead_on(struct traffic *traffic, struct parked *parked)
{
    /* An observer crosses the proxy only because a service sent it there. */
    bool is_fair_game = parked->sender && parked->sender->role != NODE_OBSERVER;
    while (is_fair_game && (guint)parked->next_fault < traffic->faults->len) {
        struct fault *fault = &g_array_index(traffic->faults, struct fault, parked->next_fault++);
        if (fault->state != FAULT_ACTIVE || !fault->filter ||
            !proxy_filter_matches(fault->filter, parked->event))
            continue;
        enum handling handling = fault->family->intercept(fault, parked);
        parked->held_us = clock_now_us();
        if (handling != HANDLING_PASS)
            return handling == HANDLING_HOLD;
    }
    proxy_forward(traffic->site->proxy, parked->id, parked->strip_header, parked->park_reply);
    return false;
}

static void admit(struct traffic *traffic, const cJSON *event)
{
    struct parked *parked = g_new0(struct parked, 1);
    parked->event = cJSON_Duplicate(event, true);
    parked->id = json_int(event, "id");
    parked->sender = site_node(traffic->site, json_text(event, "client"));
    parked->has_reply = json_get(event, "status") != NULL;
    g_ptr_array_add(traffic->held, parked);
    if (!lead_on(traffic, parked))
        g_ptr_array_remove(traffic->held, parked);
}

static void record_done(struct traffic *traffic, const cJSON *event)
{
    history_request(traffic->site->history, event);
    ARRAY_EACH (struct fault, fault, traffic->faults) {
        if (fault->state == FAULT_ACTIVE && fault->family->done)
            fault->family->done(fault, json_int(event, "id"));
    }
    POINTERS_EACH (struct parked, parked, traffic->held) {
        if (parked->id == json_int(event, "id")) {
            g_ptr_array_remove(traffic->held, parked);
            return;
        }
    }
}

static void review_held(struct traffic *traffic)
{
    for (guint i = 0; i < traffic->held->len;) {
        struct parked *parked = traffic->held->pdata[i];
        struct fault *holder = holder_of(traffic, parked);
        enum handling handling = holder->family->release(holder, parked);
        if (handling == HANDLING_HOLD || (handling == HANDLING_PASS && lead_on(traffic, parked)))
            i++;
        else
            g_ptr_array_remove_index(traffic->held, i);
    }
}

bool traffic_step(struct traffic *traffic, struct error *error)
{
    while (true) {
        g_autoptr(cJSON) event = NULL;
        if (!proxy_poll(traffic->site->proxy, &event, error))
            return false;
        if (!event)
            break;
        if (json_is(event, "event", "parked"))
            admit(traffic, event);
        else
            record_done(traffic, event);
    }
    review_held(traffic);
    return true;
}

bool traffic_awaits(const struct traffic *traffic, const char *actor)
{
    POINTERS_EACH (struct parked, parked, traffic->held) {
        if (json_lists(json_get(holder_of(traffic, parked)->plan->json, "rival"), actor))
            return true;
    }
    return false;
}
