/* One client connection of the proxy, and the connection to the server that belongs to it.
 *
 * A link carries one exchange at a time:
 *
 *   IDLE -> (PARKED_REQUEST) -> FORWARDED -> (PARKED_REPLY) -> REPLYING -> IDLE
 *
 * A request parks before the server has seen a byte of it, and a reply before the client has. Its
 * protocol says where they begin and end. Every event ends in one function, which takes all the
 * steps that have become possible, and is the only place that frees a link. */
#pragma once

#include "system/proxy/framer.h"
#include "system/proxy/server.h"
#include "system/proxy/side.h"

enum link_state {
    LINK_IDLE,
    LINK_PARKED_REQUEST,
    LINK_FORWARDED,
    LINK_PARKED_REPLY,
    LINK_REPEATING, /* between those two: a copy of the request is at the server */
    LINK_ANSWERING, /* the proxy reads a refused request's body, to word its own reply */
    LINK_REPLYING,  /* until the whole reply has been sent, and the request is over */
    LINK_CLOSING,   /* flushes, ends its output, and discards input so that no reset is sent */
    LINK_DEAD,
};

/* What tamper.h does to one exchange. All zero where there is nothing to do. */
struct tamper {
    const struct framer *cut; /* the message whose body collects in `withheld` */
    struct evbuffer *withheld;
    http_parser body_start; /* that message's parser, as its head left it */
    bool was_cut;
    struct evbuffer *copy;     /* of the request's body */
    cJSON *answer;             /* the order that waits for that body */
    struct bufferevent *first; /* has the first reply, while the copy is at the server */
    struct framer second;      /* the reply to the copy */
    struct ev_token_bucket_cfg *pace;
    const char *ending; /* for the report, in place of "delivered" */
};

struct link {
    struct server *server;
    const struct proxy_route *route;
    const struct link_protocol *protocol;
    const char *client_name;
    struct bufferevent *client;
    struct bufferevent *upstream; /* NULL until it is needed */
    short upstream_end;           /* the BEV_EVENT that ended it, or 0 */
    bool is_connected;
    bool client_ended; /* a TCP client has no more to send, and may still listen */
    bool client_left;
    enum link_state state;
    struct framer request, reply; /* for HTTP */
    int64_t id;
    cJSON *report;         /* of the current exchange, until it is sent */
    const char *last_step; /* see steps_name */
    bool was_parked;
    bool park_reply;
    struct tamper tamper;
    bool kept; /* the exchange goes on without its client */
};

struct link_protocol {
    void (*step)(struct link *link); /* unless it is closing or dead */
    void (*forward_request)(struct link *link);
    void (*forward_reply)(struct link *link);
    void (*clear)(struct link *link); /* of what the last exchange left */
};

/* Takes `fd`. The link frees itself when either side is done with it. */
void link_open(struct server *server, const struct proxy_route *route,
               const struct link_protocol *protocol, const char *client, int fd);

/* Takes every step that has become possible, which may free the link. */
void link_pump(struct link *link);

/* The rest is for the protocols and the orders. */

void link_connect(struct link *link);
void link_disconnect(struct link *link); /* from the server */

/* A request has begun: parks or forwards it. */
void link_begin(struct link *link, const char *method, const char *target);

/* Sends "100 Continue" if the client of a parked request waits for that. */
void link_ask_for_body(struct link *link);

/* Its reply has begun: parks or forwards that. */
void link_answered(struct link *link, int status);

void link_report(struct link *link, const char *ending); /* the exchange is over */
void link_close(struct link *link, const char *ending);  /* after all that the client was sent */
void link_reset(struct link *link, const char *ending);

/* If the server has ended, the client gets the same kind of end, after all that it sent. */
void link_mirror_end(struct link *link);
