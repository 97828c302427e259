#include "system/proxy/orders.h"

#include "system/proxy/answer.h"
#include "system/proxy/tamper.h"

/* A client that waits for leave to send its body would be gone before the server could give it. */
static void keep(struct link *link)
{
    link->kept = true;
    if (link->state == LINK_PARKED_REQUEST)
        link_ask_for_body(link);
}

void orders_obey(struct link *link, const cJSON *order)
{
    if (json_is(order, "do", "keep")) {
        keep(link);
        return;
    }
    g_hash_table_remove(link->server->parked, &link->id);
    if (json_is(order, "do", "answer") && !link->route->is_tcp) {
        answer_begin(link, order);
    } else if (json_is(order, "do", "close")) {
        link_close(link, "closed");
    } else if (json_is(order, "do", "repeat")) {
        tamper_repeat(link, json_bool(order, "second"));
    } else if (!json_is(order, "do", "forward")) {
        link_reset(link, "reset");
    } else if (link->state == LINK_PARKED_REPLY) {
        tamper_prepare(link, order);
        link->protocol->forward_reply(link);
    } else {
        if (json_text(order, "strip"))
            framer_strip_header(&link->request, json_text(order, "strip"));
        tamper_prepare(link, order);
        link->park_reply = json_bool(order, "park_reply");
        link->protocol->forward_request(link);
    }
    link_pump(link);
}
