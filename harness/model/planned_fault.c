#include "model/planned_fault.h"

#include "model/request_faults.h"
#include "model/server_reply.h"

const char *planned_fault_label_of(const char *name, const char *reply)
{
    g_autofree char *label = g_strjoin(":", name, reply, NULL);
    return g_intern_string(label);
}

const char *planned_fault_label(const cJSON *fault)
{
    return planned_fault_label_of(json_text(fault, "name"), json_text(fault, "reply"));
}

bool planned_fault_is_unfair(const cJSON *plan, const cJSON *fault)
{
    const char *name = json_text(fault, "name");
    struct server_reply reply = server_reply_of_fault(json_get(plan, "stack"), fault);
    return request_fault_has(name, TRAIT_UNFAIR) ||
           (reply.name && !server_reply_is_fair(&reply, name));
}
