#include "run/faults/traffic.h"

#include "base/clock.h"
#include "base/each.h"
#include "history/request_headers.h"
#include "spec/stack/stack.h"

enum { GATE_WATCH = -1 };

struct traffic {
    struct cluster *cluster;
    GArray *faults;
    GPtrArray *held; /* struct parked, oldest first */
    cJSON *gate;     /* its filter; NULL while it is open */
};

static void parked_free(void *pointer)
{
    struct parked *parked = pointer;
    cJSON_Delete(parked->event);
    g_ptr_array_unref(parked->headers);
    g_free(parked);
}

struct traffic *traffic_new(struct cluster *cluster, GArray *faults)
{
    struct traffic *traffic = g_new(struct traffic, 1);
    *traffic = (struct traffic){cluster, faults, g_ptr_array_new_with_free_func(parked_free)};
    return traffic;
}

void traffic_free(struct traffic *traffic)
{
    g_ptr_array_unref(traffic->held);
    cJSON_Delete(traffic->gate);
    g_free(traffic);
}

static struct fault *holder_of(const struct traffic *traffic, const struct parked *parked)
{
    return &g_array_index(traffic->faults, struct fault, parked->next_fault - 1);
}

/* False if it has left our hands. */
static bool settle(struct traffic *traffic, struct parked *parked, enum handling handling)
{
    if (handling == HANDLING_PASS) {
        parked->passage.parks_reply |= parked->is_gated;
        proxy_forward(traffic->cluster->proxy, parked->id, &parked->passage);
        parked->state = PARKED_AWAY;
        return parked->is_gated && !parked->has_reply;
    }
    parked->state = handling == HANDLING_HOLD ? PARKED_HELD : PARKED_WAITING;
    return handling != HANDLING_DONE;
}

/* Continues with the faults that have not seen it, unless `handling` says otherwise. Frees it if it
 * leaves our hands, and is then false. */
static bool lead_on(struct traffic *traffic, struct parked *parked, enum handling handling)
{
    /* An observer crosses the proxy only because a service sent it there. */
    bool is_fair_game = parked->sender && parked->sender->role != NODE_OBSERVER;
    while (is_fair_game && handling == HANDLING_PASS &&
           (guint)parked->next_fault < traffic->faults->len) {
        struct fault *fault = &g_array_index(traffic->faults, struct fault, parked->next_fault++);
        if (fault->state != FAULT_ACTIVE || !fault->filter ||
            !filter_matches(fault->filter, parked->event))
            continue;
        handling = fault->injector->intercept(fault, parked);
        parked->held_us = clock_now_us();
    }
    return settle(traffic, parked, handling) || !g_ptr_array_remove(traffic->held, parked);
}

static void forget(struct traffic *traffic, int64_t id)
{
    POINTERS_EACH (struct parked, parked, traffic->held) {
        if (parked->id == id) {
            g_ptr_array_remove(traffic->held, parked);
            return;
        }
    }
}

static bool is_rejection(int64_t status)
{
    return status != PROXY_TCP_STATUS && status / 100 != 2 && status != 304; /* not modified */
}

static bool is_database_commit(const struct parked *parked)
{
    return !g_strcmp0(parked->step, STEP_DATABASE_COMMIT);
}

/* An engine's server sends the requests of all its clients, and a catalog writes to its database
 * for them. In lockstep only one of them runs. */
static struct node *find_actor(const struct cluster *cluster, const struct parked *parked)
{
    struct node *sender = parked->sender;
    POINTERS_EACH (struct node, node, sender && sender->service ? cluster->nodes : NULL) {
        if (!node->has_turn || !node->operation)
            continue;
        g_autoptr(GPtrArray) senders = names_new();
        stack_add_senders(cluster->stack, node->name, senders);
        if (names_have(senders, sender->name) ||
            (is_database_commit(parked) && !cluster->plan->stream))
            return node;
    }
    return sender;
}

static struct parked *parked_new(const struct cluster *cluster, const cJSON *event)
{
    struct parked *parked = g_new0(struct parked, 1);
    parked->event = cJSON_Duplicate(event, true);
    parked->id = json_int(event, "id");
    parked->sender = cluster_node(cluster, json_text(event, "client"));
    parked->step = json_text(parked->event, "step");
    parked->actor = find_actor(cluster, parked);
    parked->headers = names_new();
    JSON_EACH (header, json_get(event, "headers"))
        names_add(parked->headers, header->valuestring);
    parked->has_reply = json_get(event, "status") != NULL;
    parked->is_rejection = parked->has_reply && is_rejection(json_int(event, "status"));
    return parked;
}

static void receive(struct traffic *traffic, const cJSON *event)
{
    struct parked *parked = parked_new(traffic->cluster, event);
    parked->is_gated =
        traffic->gate && filter_matches(traffic->gate, event) && parked->sender->operation != 0;
    forget(traffic, parked->id);
    g_ptr_array_add(traffic->held, parked);
    if (!parked->is_gated)
        lead_on(traffic, parked, HANDLING_PASS);
}

static void record_done(struct traffic *traffic, const cJSON *event)
{
    history_request(traffic->cluster->history, event);
    request_headers_record(traffic->cluster->history, event);
    ARRAY_EACH (struct fault, fault, traffic->faults) {
        if (fault->state == FAULT_ACTIVE && fault->injector->done)
            fault->injector->done(fault, json_int(event, "id"));
    }
    forget(traffic, json_int(event, "id"));
}

bool traffic_collect(struct traffic *traffic, struct error *error)
{
    while (true) {
        g_autoptr(cJSON) event = NULL;
        if (!proxy_poll(traffic->cluster->proxy, &event, error))
            return false;
        if (!event)
            return true;
        if (json_is(event, "event", "parked"))
            receive(traffic, event);
        else
            record_done(traffic, event);
    }
}

static bool takes_turns(const struct traffic *traffic, const struct parked *parked)
{
    return traffic->gate && !parked->is_orphan && parked->actor && parked->actor->operation != 0;
}

static enum handling ask_holder(const struct traffic *traffic, struct parked *parked)
{
    struct fault *holder = holder_of(traffic, parked);
    parked->is_gated &= takes_turns(traffic, parked);
    return holder->injector->release(holder, parked);
}

/* False if it has left our hands. */
static bool review(struct traffic *traffic, struct parked *parked)
{
    if (!takes_turns(traffic, parked))
        parked->actor = parked->sender; /* it is no part of that actor's next operation */
    if (parked->state == PARKED_AWAY ||
        (parked->state != PARKED_WAITING && takes_turns(traffic, parked)))
        return true;
    if (parked->state != PARKED_AT_GATE)
        return lead_on(traffic, parked, ask_holder(traffic, parked));
    parked->is_gated = false; /* its operation has ended without it */
    return lead_on(traffic, parked, HANDLING_PASS);
}

void traffic_review(struct traffic *traffic)
{
    for (guint i = 0; i < traffic->held->len;)
        i += review(traffic, traffic->held->pdata[i]);
}

bool traffic_awaits(const struct traffic *traffic, const char *actor)
{
    POINTERS_EACH (struct parked, parked, traffic->held) {
        if (parked->state == PARKED_HELD &&
            names_have(holder_of(traffic, parked)->plan->rivals, actor))
            return true;
    }
    return false;
}

void traffic_set_gate(struct traffic *traffic, bool is_closed)
{
    const struct plan *plan = traffic->cluster->plan;
    g_clear_pointer(&traffic->gate, cJSON_Delete);
    if (is_closed) {
        g_autoptr(GPtrArray) actors = actors_names(plan->actors, ROLE_NONE);
        g_autoptr(GPtrArray) steps = names_new();
        ARRAY_EACH (struct step_rule, rule, plan->stack->steps) {
            if (rule->is_mutable)
                names_add(steps, rule->step);
        }
        traffic->gate = filter_new(names_of(actors), NULL, names_of(steps));
    }
    proxy_watch(traffic->cluster->proxy, GATE_WATCH, traffic->gate);
}

enum stance traffic_stance(const struct traffic *traffic, const struct node *actor)
{
    enum stance stance = STANCE_NONE;
    POINTERS_EACH (struct parked, parked, traffic->held) {
        if (parked->actor != actor || parked->is_orphan)
            continue;
        if (parked->state == PARKED_HELD && is_database_commit(parked))
            return STANCE_HELD; /* the actor's own request is away, and waits for this one */
        if (parked->state == PARKED_WAITING || parked->state == PARKED_AWAY)
            stance = STANCE_MOVING;
        else if (stance != STANCE_HELD && stance != STANCE_MOVING)
            stance = parked->state == PARKED_HELD ? STANCE_HELD : STANCE_AT_GATE;
    }
    return stance;
}

void traffic_admit(struct traffic *traffic, const struct node *actor)
{
    POINTERS_EACH (struct parked, parked, traffic->held) {
        if (parked->sender == actor && parked->state == PARKED_AT_GATE) {
            lead_on(traffic, parked, HANDLING_PASS);
            return;
        }
    }
}

static bool let_go(struct traffic *traffic, struct parked *parked)
{
    enum handling handling = ask_holder(traffic, parked);
    parked->is_last = false;
    if (handling == HANDLING_HOLD)
        return false;
    parked->actor->has_turn = true;
    lead_on(traffic, parked, handling);
    return true;
}

static void release_together(struct traffic *traffic, const struct fault *holder)
{
    g_autoptr(GPtrArray) crowd = g_ptr_array_new();
    POINTERS_EACH (struct parked, parked, traffic->held) {
        if (parked->state == PARKED_HELD && holder_of(traffic, parked) == holder)
            g_ptr_array_add(crowd, parked);
    }
    POINTERS_EACH (struct parked, parked, crowd)
        let_go(traffic, parked);
}

bool traffic_release(struct traffic *traffic, const struct node *actor, bool is_last)
{
    POINTERS_EACH (struct parked, parked, traffic->held) {
        if (parked->actor != actor || parked->state != PARKED_HELD)
            continue;
        const struct fault *holder = holder_of(traffic, parked);
        parked->is_last = is_last;
        if (!let_go(traffic, parked))
            continue;
        if (holder->injector->releases_together && holder->injector->releases_together(holder))
            release_together(traffic, holder);
        return true;
    }
    return false;
}

int traffic_count_held(const struct traffic *traffic, bool for_rivals)
{
    g_autoptr(GHashTable) senders = g_hash_table_new(NULL, NULL);
    POINTERS_EACH (struct parked, parked, traffic->held) {
        if (parked->state == PARKED_HELD &&
            (!for_rivals || holder_of(traffic, parked)->plan->rivals->len > 0))
            g_hash_table_add(senders, parked_party(parked));
    }
    return (int)g_hash_table_size(senders);
}

void traffic_give_up_holds(struct traffic *traffic)
{
    POINTERS_EACH (struct parked, parked, traffic->held)
        parked->is_last |= parked->state == PARKED_HELD;
}
