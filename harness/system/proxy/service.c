#include "system/proxy/service.h"

#include "base/each.h"
#include "base/port.h"
#include "system/proxy/orders.h"
#include "system/proxy/protocols.h"

#include <arpa/inet.h>
#include <errno.h>
#include <event2/listener.h>
#include <inttypes.h>

struct entrance {
    struct server *server;
    const struct proxy_route *route;
    struct evconnlistener *listener;
};

static void tell(struct server *server, const char *event, const char *text)
{
    cJSON *message = cJSON_CreateObject();
    json_set_text(message, "event", event);
    json_set_text(message, "message", text);
    server_tell(server, message, true);
}

static void on_accept(struct evconnlistener *listener, evutil_socket_t fd, struct sockaddr *source,
                      int length, void *context)
{
    const struct entrance *entrance = context;
    const char *client = entrance->route->client;
    if (!client) {
        char address[INET_ADDRSTRLEN];
        inet_ntop(AF_INET, &((struct sockaddr_in *)source)->sin_addr, address, sizeof address);
        client = json_text(entrance->server->config->clients, address);
    }
    link_open(entrance->server, entrance->route,
              entrance->route->is_tcp ? &tcp_protocol : &http_protocol, client ? client : "unknown",
              fd);
}

static void listen_on(struct entrance *entrance)
{
    const struct proxy_route *route = entrance->route;
    struct sockaddr_in address = port_address(route->listen_address, route->listen_port);
    struct event_base *base = entrance->server->base;
    int fd = entrance->server->config->listener_fd;
    unsigned flags = LEV_OPT_REUSEABLE | LEV_OPT_CLOSE_ON_FREE;
    entrance->listener = fd ? evconnlistener_new(base, on_accept, entrance, flags, SOMAXCONN, fd)
                            : evconnlistener_new_bind(base, on_accept, entrance, flags, SOMAXCONN,
                                                      (struct sockaddr *)&address, sizeof address);
    if (!entrance->listener) {
        g_autofree char *text = g_strdup_printf("cannot listen on %s:%d: %s", route->listen_address,
                                                route->listen_port, g_strerror(errno));
        tell(entrance->server, "failed", text);
    }
}

static void obey(struct server *server, const cJSON *order)
{
    int64_t id = json_int(order, "id");
    if (json_is(order, "do", "watch")) {
        g_autofree char *key = g_strdup_printf("%" PRId64, id);
        cJSON_DeleteItemFromObjectCaseSensitive(server->watches, key);
        json_set_copy(server->watches, key, json_get(order, "filter"));
        tell(server, "ack", NULL);
        return;
    }
    struct link *link = g_hash_table_lookup(server->parked, &id);
    if (link)
        orders_obey(link, order);
}

void service_run(int fd, void *config)
{
    struct server server = {
        .base = side_new_base(),
        .config = config,
        .mail = g_string_new(NULL),
        .watches = cJSON_CreateObject(),
        .parked = g_hash_table_new(g_int64_hash, g_int64_equal),
    };
    server.runner = channel_open(server.base, fd, fd);
    server.steps = steps_compile(server.config->steps);
    g_autoptr(GPtrArray) entrances = g_ptr_array_new_with_free_func(g_free);
    ARRAY_EACH (struct proxy_route, route, server.config->routes) {
        struct entrance *entrance = g_new(struct entrance, 1);
        *entrance = (struct entrance){.server = &server, .route = route};
        g_ptr_array_add(entrances, entrance);
        listen_on(entrance);
    }
    tell(&server, "ack", NULL);
    while (!channel_ended(server.runner) && event_base_loop(server.base, EVLOOP_ONCE) == 0) {
        for (cJSON *order; (order = channel_receive(server.runner)); cJSON_Delete(order))
            obey(&server, order);
    }
}
