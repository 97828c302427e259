#include "system/proxy/answer.h"

#include "model/server_reply.h"

#include <string.h>

enum { ECHO_LIMIT_BYTES = 4 << 20 };

static char *make_body(const struct link *link, const cJSON *order)
{
    const char *body = json_text(order, "body");
    if (!json_get(order, "echo"))
        return g_strdup(body ? body : "");
    struct evbuffer *copy = link->tamper.copy;
    size_t length = copy ? MIN(evbuffer_get_length(copy), ECHO_LIMIT_BYTES) : 0;
    const char *request = length ? (const char *)evbuffer_pullup(copy, (ev_ssize_t)length) : "";
    return server_reply_echo(body, json_get(order, "echo"), request, length);
}

static void send_answer(struct link *link, const cJSON *order)
{
    struct evbuffer *output = bufferevent_get_output(link->client);
    int status = (int)json_int(order, "status");
    const char *reason = http_status_str(status);
    g_autofree char *body = make_body(link, order);
    evbuffer_add_printf(output, "HTTP/1.1 %d %s\r\n", status, *reason == '<' ? "" : reason);
    JSON_EACH (header, json_get(order, "headers"))
        evbuffer_add_printf(output, "%s: %s\r\n", header->string, header->valuestring);
    evbuffer_add_printf(output, "Content-Length: %zu\r\nConnection: close\r\n\r\n%s", strlen(body),
                        link->request.parser.method == HTTP_HEAD ? "" : body);
    g_autofree char *ending = g_strdup_printf("answered %d", status);
    link_close(link, ending);
}

void answer_begin(struct link *link, const cJSON *order)
{
    if (link->state != LINK_PARKED_REQUEST || !json_get(order, "echo")) {
        send_answer(link, order);
        return;
    }
    link_ask_for_body(link);
    link->tamper.answer = cJSON_Duplicate(order, true);
    link->tamper.copy = evbuffer_new();
    link->state = LINK_ANSWERING;
}

void answer_step(struct link *link)
{
    struct tamper *tamper = &link->tamper;
    enum frame frame =
        framer_move_body(&link->request, bufferevent_get_input(link->client), tamper->copy);
    if (frame == FRAME_BROKEN)
        link_reset(link, "malformed body");
    else if (frame == FRAME_DONE || evbuffer_get_length(tamper->copy) >= ECHO_LIMIT_BYTES)
        send_answer(link, tamper->answer);
}
