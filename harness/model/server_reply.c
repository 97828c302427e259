#include "model/server_reply.h"

#include "base/names.h"
#include "model/request_faults.h"

enum { ECHOED_LIMIT_BYTES = 16 << 20 };

struct server_reply server_reply_parse(const cJSON *json)
{
    return (struct server_reply){
        .name = json ? json->string : NULL,
        .services = json_get(json, "service"),
        .methods = json_get(json, "method"),
        .steps = json_get(json, "step"),
        .request_headers = json_get(json, "request_header"),
        .pattern = json_text(json, "pattern"),
        .is_sent_before = json_lists(json_get(json, "sent"), "before"),
        .is_sent_after = json_lists(json_get(json, "sent"), "after"),
        .status = (int)json_int(json, "status"),
        .headers = json_get(json, "headers"),
        .body = json_text(json, "body"),
        .echo = json_get(json, "echo"),
    };
}

struct server_reply server_reply_of_fault(const cJSON *stack, const cJSON *fault)
{
    const char *name = json_text(fault, "reply");
    return server_reply_parse(name ? json_get(json_get(stack, "replies"), name) : NULL);
}

static bool allows(const cJSON *names, const char *name)
{
    return !names || json_lists(names, name);
}

static bool has_header(const cJSON *wanted, const cJSON *request)
{
    JSON_EACH (name, wanted) {
        g_autofree char *lower = g_ascii_strdown(name->valuestring, -1);
        if (json_lists(json_get(request, "headers"), lower))
            return true;
    }
    return !wanted;
}

bool server_reply_fits(const struct server_reply *reply, const cJSON *request)
{
    const char *target = json_text(request, "target");
    return target && !json_is(request, "method", "TCP") &&
           allows(reply->services, json_text(request, "service")) &&
           allows(reply->methods, json_text(request, "method")) &&
           allows(reply->steps, json_text(request, "step")) &&
           has_header(reply->request_headers, request) &&
           (!reply->pattern || g_regex_match_simple(reply->pattern, target, 0, 0));
}

bool server_reply_fits_all(const struct server_reply *reply)
{
    return !reply->methods && !reply->steps && !reply->request_headers && !reply->pattern;
}

bool server_reply_is_fair(const struct server_reply *reply, const char *fault)
{
    return request_fault_has(fault, TRAIT_ON_REPLY) ? reply->is_sent_after : reply->is_sent_before;
}

/* The matches take the texts in turn. */
static char *echo_matches(const cJSON *echo, const char *request, size_t length)
{
    GString *echoed = g_string_new(NULL);
    g_autoptr(GRegex) pattern = g_regex_new(json_text(echo, "pattern"), G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const cJSON *text = NULL;
    if (pattern)
        g_regex_match_full(pattern, request, (gssize)length, 0, 0, &match, NULL);
    for (; match && g_match_info_matches(match) && echoed->len < ECHOED_LIMIT_BYTES;
         g_match_info_next(match, NULL)) {
        text = text && text->next ? text->next : json_first(json_get(echo, "texts"));
        g_autofree char *piece = g_match_info_expand_references(match, text->valuestring, NULL);
        g_string_append(echoed, piece ? piece : "");
    }
    return g_string_free(echoed, FALSE);
}

char *server_reply_echo(const char *body, const cJSON *echo, const char *request, size_t length)
{
    g_autofree char *echoed = echo_matches(echo, request, length);
    GString *whole = g_string_new(body);
    g_string_replace(whole, SERVER_REPLY_ECHO, echoed, 1);
    return g_string_free(whole, FALSE);
}

void server_reply_add_deciding_headers(const cJSON *stack, GPtrArray *names)
{
    JSON_EACH (json, json_get(stack, "replies")) {
        JSON_EACH (name, server_reply_parse(json).request_headers) {
            g_autofree char *lower = g_ascii_strdown(name->valuestring, -1);
            names_add(names, lower);
        }
    }
}
