/* A reply as some real server words it, which a fault gives a client in place of the true one. A
 * stack lists them by name under "replies"; docs/replies.md describes the keys. */
#pragma once

#include "base/json.h"

#define SERVER_REPLY_ECHO "${echo}"

/* It points into the stack's JSON. */
struct server_reply {
    const char *name;

    /* The requests that it fits. A list that is NULL, like the pattern, allows all. */
    const cJSON *services, *methods, *steps;
    const cJSON *request_headers; /* the request has one of these */
    const char *pattern;

    /* When a correct server may send it: in place of applying the request, or after that. */
    bool is_sent_before, is_sent_after;

    int status;
    const cJSON *headers; /* name -> value, or NULL */
    const char *body;     /* or NULL */
    const cJSON *echo;    /* what stands for SERVER_REPLY_ECHO in the body, or NULL */
};

/* `json` is a member of a stack's "replies". For NULL, the reply has no name. */
struct server_reply server_reply_parse(const cJSON *json);

/* The reply that a planned fault names. If it names none, that has no name. */
struct server_reply server_reply_of_fault(const cJSON *stack, const cJSON *fault);

/* `request` has the keys of the proxy's events: service, step, method, target and headers. */
bool server_reply_fits(const struct server_reply *reply, const cJSON *request);

/* Whether it fits every request to its services. */
bool server_reply_fits_all(const struct server_reply *reply);

/* Whether a correct server could do what the fault of that name does with this reply. */
bool server_reply_is_fair(const struct server_reply *reply, const char *fault);

/* `body` with `echo` applied to the body of the request. The caller frees it. */
char *server_reply_echo(const char *body, const cJSON *echo, const char *request, size_t length);

/* Adds the request headers that decide whether some reply of the stack fits. */
void server_reply_add_deciding_headers(const cJSON *stack, GPtrArray *names);
