#include "spec/stack/replies.h"

#include "base/names.h"
#include "model/role.h"
#include "model/server_reply.h"

#include <string.h>

enum { TEXT_LIMIT_BYTES = 64 << 10 };

static const struct shape echo_members[] = {
    {"pattern", SHAPE_TEXT, .required = true},
    {"texts", SHAPE_TEXTS, .required = true, .min = 1},
    {0},
};

static const struct shape reply_members[] = {
    {"source", SHAPE_TEXT, .required = true},
    {"service", SHAPE_TEXTS, .required = true, .min = 1},
    {"method", SHAPE_TEXTS, .min = 1, .choices = NAMES("GET", "HEAD", "PUT", "POST", "DELETE")},
    {"pattern", SHAPE_TEXT},
    {"step", SHAPE_TEXTS, .min = 1},
    {"request_header", SHAPE_TEXTS, .min = 1},
    {"sent", SHAPE_TEXTS, .required = true, .min = 1, .choices = NAMES("before", "after")},
    {"status", SHAPE_INT, .required = true, .min = 200, .max = 599},
    {"headers", SHAPE_MAP, .members = SHAPE_OF(.type = SHAPE_TEXT)},
    {"body", SHAPE_TEXT},
    {"echo", SHAPE_OBJECT, .members = echo_members},
    {0},
};

const struct shape replies_shape = {.type = SHAPE_OBJECT, .members = reply_members};

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static bool check_pattern(const char *pattern, struct error *error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern ? pattern : "", 0, 0, &failure);
    return regex || error_input(error, "pattern: %s", failure->message);
}

/* A stack file may have removed the store or the catalog that a part's reply is for. */
static bool check_services(const cJSON *stack, const struct server_reply *reply,
                           struct error *error)
{
    g_autoptr(GPtrArray) names = names_new();
    json_add_keys(json_get(stack, "services"), names);
    names_add(names, role_name(ROLE_STORE));
    names_add(names, role_name(ROLE_CATALOG));
    JSON_EACH (name, reply->services) {
        if (!names_have(names, name->valuestring))
            return names_refuse(names_of(names), "service", name->valuestring, error);
    }
    return true;
}

static bool check_header(const cJSON *header, struct error *error)
{
    if (!matches("^[\\w!#$%&'*+.^`|~-]+\\z", header->string))
        return error_input(error, "headers: \"%s\" is not the name of a header", header->string);
    if (matches("(?i)^(content-length|transfer-encoding|connection)\\z", header->string))
        return error_input(error, "headers.%s: the proxy sets it; remove it", header->string);
    return matches("^[^\\x00-\\x1f\\x7f]{0,4096}\\z", header->valuestring) ||
           error_input(error, "headers.%s: expected one line of at most 4096 bytes",
                       header->string);
}

static bool check_echo(const cJSON *echo, struct error *error)
{
    JSON_EACH (text, json_get(echo, "texts")) {
        g_autoptr(GError) failure = NULL;
        if (!g_regex_check_replacement(text->valuestring, NULL, &failure))
            return error_input(error, "texts: %s", failure->message);
    }
    return check_pattern(json_text(echo, "pattern"), error);
}

static bool check_body(const struct server_reply *reply, struct error *error)
{
    const char *body = reply->body ? reply->body : "";
    if (strlen(body) > TEXT_LIMIT_BYTES)
        return error_input(error, "body: more than the limit of %d bytes", TEXT_LIMIT_BYTES);
    if (*body && (reply->status == 204 || reply->status == 304))
        return error_input(error, "body: a reply with the status %d has none", reply->status);
    if (!reply->echo != !strstr(body, SERVER_REPLY_ECHO))
        return error_input(error, "it needs both \"echo\" and a body with %s, or neither",
                           SERVER_REPLY_ECHO);
    return check_echo(reply->echo, error) || error_prefix(error, "echo");
}

static bool check_reply(const cJSON *stack, const struct server_reply *reply, struct error *error)
{
    if (!matches("^[a-z0-9][a-z0-9-]{0,47}\\z", reply->name))
        return error_input(error, "a reply's name is lower-case letters, digits and hyphens");
    JSON_EACH (header, reply->headers) {
        if (!check_header(header, error))
            return false;
    }
    return check_services(stack, reply, error) && check_pattern(reply->pattern, error) &&
           check_body(reply, error);
}

bool replies_check(const cJSON *stack, struct error *error)
{
    JSON_EACH (json, json_get(stack, "replies")) {
        struct server_reply reply = server_reply_parse(json);
        if (!check_reply(stack, &reply, error))
            return error_prefix(error, "replies.%s", reply.name);
    }
    return true;
}
