#include "system/proxy/proxy.h"

#include "base/channel.h"
#include "system/proxy/service.h"
#include "system/sandbox/process.h"

struct proxy {
    struct channel *channel;
    int unsettled; /* acknowledgements still due */
};

struct proxy *proxy_attach(struct event_base *base, int fd)
{
    struct proxy *proxy = g_new(struct proxy, 1);
    *proxy = (struct proxy){.channel = channel_open(base, fd, fd), .unsettled = 1};
    return proxy;
}

struct proxy *proxy_start(struct event_base *base, const struct proxy_config *config,
                          struct error *error)
{
    int fd = process_fork_helper(service_run, (void *)config,
                                 config->listener_fd ? config->listener_fd : -1, error);
    return fd < 0 ? NULL : proxy_attach(base, fd);
}

void proxy_stop(struct proxy *proxy)
{
    if (proxy)
        channel_close(proxy->channel);
    g_free(proxy);
}

bool proxy_poll(struct proxy *proxy, cJSON **event, struct error *error)
{
    *event = NULL;
    while (true) {
        g_autoptr(cJSON) message = channel_receive(proxy->channel);
        if (!message)
            return !channel_ended(proxy->channel) || error_harness(error, "the proxy died");
        if (json_is(message, "event", "failed"))
            return error_harness(error, "proxy: %s", json_text(message, "message"));
        if (!json_is(message, "event", "ack")) {
            *event = g_steal_pointer(&message);
            return true;
        }
        proxy->unsettled--;
    }
}

bool proxy_is_settled(const struct proxy *proxy)
{
    return proxy->unsettled == 0;
}

static cJSON *order(const char *verb, int64_t id)
{
    cJSON *message = cJSON_CreateObject();
    json_set_text(message, "do", verb);
    json_set_int(message, "id", id);
    return message;
}

void proxy_watch(struct proxy *proxy, int watch, const cJSON *filter)
{
    cJSON *message = order("watch", watch);
    json_set_copy(message, "filter", filter);
    channel_send(proxy->channel, message);
    proxy->unsettled++;
}

void proxy_unwatch(struct proxy *proxy, int watch)
{
    proxy_watch(proxy, watch, NULL);
}

void proxy_forward(struct proxy *proxy, int64_t id, const struct passage *passage)
{
    cJSON *message = order("forward", id);
    json_set_text(message, "strip", passage->strip_header);
    json_set_bool(message, "park_reply", passage->parks_reply);
    json_set_bool(message, "copy", passage->keeps_copy);
    json_set_bool(message, "cut", passage->is_cut);
    json_set_bool(message, "trickle", passage->trickles);
    channel_send(proxy->channel, message);
}

void proxy_repeat(struct proxy *proxy, int64_t id, bool answers_second)
{
    cJSON *message = order("repeat", id);
    json_set_bool(message, "second", answers_second);
    channel_send(proxy->channel, message);
}

void proxy_keep(struct proxy *proxy, int64_t id)
{
    channel_send(proxy->channel, order("keep", id));
}

void proxy_answer(struct proxy *proxy, int64_t id, const struct server_reply *reply)
{
    cJSON *message = order("answer", id);
    json_set_int(message, "status", reply->status);
    json_set_copy(message, "headers", reply->headers);
    json_set_any_text(message, "body", reply->body);
    json_set_copy(message, "echo", reply->echo);
    channel_send(proxy->channel, message);
}

void proxy_close(struct proxy *proxy, int64_t id)
{
    channel_send(proxy->channel, order("close", id));
}

void proxy_reset(struct proxy *proxy, int64_t id)
{
    channel_send(proxy->channel, order("reset", id));
}
