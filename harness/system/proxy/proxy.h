/* The runner's handle on the proxy, a process of its own that carries what clients send to
 * services.
 *
 * The proxy has no policy. It reports every request, parks those that a watch matches, and does
 * with a parked one what it is told. Its events are objects with `event`, `id`, `client`,
 * `service`, `step`, `method`, `target` and, once the server has answered, `status`:
 *
 *   parked  waits before it is forwarded (with `headers`), or with its reply (with `status`)
 *   done    is over; adds `begin_us`, `end_us`, `ending`, and any of the noted `headers` */
#pragma once

#include "base/json.h"
#include "model/server_reply.h"
#include "system/proxy/route.h"

#include <event2/event.h>

struct proxy;

struct proxy *proxy_start(struct event_base *base, const struct proxy_config *config,
                          struct error *error);
struct proxy *proxy_attach(struct event_base *base, int fd); /* to one that runs; takes `fd` */
void proxy_stop(struct proxy *proxy);                        /* accepts NULL */

/* Sets `event` to the next one, for the caller to free, or to NULL. False if the proxy failed. */
bool proxy_poll(struct proxy *proxy, cJSON **event, struct error *error);

/* Whether it is listening and every change of watches has taken effect. */
bool proxy_is_settled(const struct proxy *proxy);

/* The proxy parks the requests that match the filter (filter.h) of some watch. */
void proxy_watch(struct proxy *proxy, int watch, const cJSON *filter);
void proxy_unwatch(struct proxy *proxy, int watch);

/* How a parked request, or its reply, goes on. */
struct passage {
    const char *strip_header;
    bool parks_reply;
    bool keeps_copy; /* of the request, for proxy_repeat */
    bool is_cut;     /* so little goes on that it cannot be taken for whole; the connection ends */
    bool trickles;
};

/* Orders for a parked request. One that is already over is ignored. */
void proxy_forward(struct proxy *proxy, int64_t id, const struct passage *passage);

/* For a parked reply: the server gets the request again, and once it has answered that, the client
 * gets the first reply or the second. */
void proxy_repeat(struct proxy *proxy, int64_t id, bool answers_second);
void proxy_keep(struct proxy *proxy, int64_t id);  /* it stays parked even if its client leaves */
void proxy_close(struct proxy *proxy, int64_t id); /* cleanly, with no reply */
void proxy_reset(struct proxy *proxy, int64_t id);

/* The client gets `reply`, or on a TCP route a reset. To echo a request that the server has
 * answered, the proxy must have kept a copy. */
void proxy_answer(struct proxy *proxy, int64_t id, const struct server_reply *reply);
