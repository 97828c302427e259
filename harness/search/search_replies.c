#include "search/search_replies.h"

#include "model/server_reply.h"
#include "spec/stack/stack.h"

static bool invites_retry(const struct server_reply *reply)
{
    JSON_EACH (header, reply->headers) {
        if (g_ascii_strcasecmp(header->string, "Retry-After") == 0)
            return true;
    }
    return false;
}

GPtrArray *search_replies_at(const struct search *search, const char *fault,
                             const struct position *position)
{
    GPtrArray *names = g_ptr_array_new();
    int inviting = 0;
    JSON_EACH (json, json_get(search->stack->json, "replies")) {
        struct server_reply reply = server_reply_parse(json);
        if (position && server_reply_fits(&reply, position->request) &&
            (search->is_unfair || server_reply_is_fair(&reply, fault)))
            g_ptr_array_insert(names, invites_retry(&reply) ? inviting++ : -1, json->string);
    }
    return names;
}

GPtrArray *search_replies_of(const struct search *search, const char *service)
{
    GPtrArray *names = g_ptr_array_new();
    const struct service *found = stack_service(search->stack, service);
    JSON_EACH (json, json_get(search->stack->json, "replies")) {
        struct server_reply reply = server_reply_parse(json);
        if (found && found->listener == LISTENER_HTTP && json_lists(reply.services, service) &&
            server_reply_fits_all(&reply) && reply.is_sent_before)
            g_ptr_array_add(names, json->string);
    }
    return names;
}
