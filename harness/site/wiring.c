#include "site/wiring.h"

#include "base/each.h"
#include "base/template.h"
#include "proxy/link.h"
#include "stack/cache.h"
#include "stack/stack.h"

#include <unistd.h>

enum { FIRST_PORT = 9000 };

struct wiring {
    struct site *site;
    GArray *routes;
    GArray *reserved_fds; /* hold free ports until all are chosen, so that none comes twice */
};

bool wiring_make_hub(struct site *site, struct error *error)
{
    if (site->isolated)
        return network_make_hub(&site->hub, error);
    site->hub.namespace_fd = -1;
    g_snprintf(site->hub.address, sizeof site->hub.address, "127.%d.%d.%d",
               g_random_int_range(1, 255), g_random_int_range(0, 256), g_random_int_range(1, 255));
    return true;
}

static bool reserve_port(struct wiring *wiring, int *port, struct error *error)
{
    struct sockaddr_in address = link_address(wiring->site->hub.address, 0);
    socklen_t length = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    g_array_append_val(wiring->reserved_fds, fd);
    if (fd < 0 || bind(fd, (struct sockaddr *)&address, length) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &length) != 0)
        return error_errno(error, "cannot find a free port on %s", wiring->site->hub.address);
    *port = ntohs(address.sin_port);
    return true;
}

static void add_route(struct wiring *wiring, const struct node *service, const char *client,
                      int port)
{
    struct proxy_route route = {
        .service = service->name,
        .client = client,
        .listen_address = wiring->site->hub.address,
        .listen_port = port,
        .server_address = service->host.address,
        .server_port = service->port,
    };
    g_array_append_val(wiring->routes, route);
}

static bool place(struct wiring *wiring, struct node *node, int number, struct error *error)
{
    if (!wiring->site->isolated)
        return reserve_port(wiring, &node->port, error);
    node->port = FIRST_PORT + number;
    if (node->role == NODE_SERVICE)
        add_route(wiring, node, NULL, wiring_proxy_port(node));
    return network_add_host(&wiring->site->hub, number, &node->host, error);
}

static char *url_for(struct wiring *wiring, const struct node *client, const struct node *service,
                     struct error *error)
{
    if (client == service || client->role == NODE_OBSERVER)
        return g_strdup_printf("http://%s:%d", service->host.address, service->port);
    int port = wiring_proxy_port(service);
    if (!wiring->site->isolated) {
        if (!reserve_port(wiring, &port, error))
            return NULL;
        add_route(wiring, service, client->name, port);
    }
    return g_strdup_printf("http://%s:%d", wiring->site->hub.address, port);
}

static bool expand_program(struct wiring *wiring, struct node *node, struct error *error)
{
    g_autoptr(cJSON) variables = stack_variables(wiring->site->plan->stack);
    g_autofree char *packages = cache_folder(node->template, error);
    g_autofree char *data = g_build_filename(node->folder, "data", NULL);
    g_autofree char *port = g_strdup_printf("%d", node->port);
    if (!packages)
        return false;
    json_merge(variables, json_get(json_get(node->template, "packages"), "versions"));
    json_set_text(variables, "packages", packages);
    json_set_text(variables, "data", data);
    json_set_text(variables, "host", node->host.address);
    json_set_text(variables, "port", port);
    POINTERS_EACH (struct node, service, wiring->site->nodes) {
        if (service->role != NODE_SERVICE)
            continue;
        g_autofree char *name = g_strconcat(service->name, ".url", NULL);
        g_autofree char *url = url_for(wiring, node, service, error);
        if (!url)
            return false;
        json_set_text(variables, name, url);
    }
    node->program = template_expand(node->template, variables, error);
    return node->program != NULL;
}

static bool lay_out(struct wiring *wiring, struct error *error)
{
    int number = 0;
    POINTERS_EACH (struct node, node, wiring->site->nodes) {
        if (!place(wiring, node, number++, error))
            return false;
    }
    POINTERS_EACH (struct node, node, wiring->site->nodes) {
        if (!expand_program(wiring, node, error))
            return false;
    }
    return true;
}

bool wiring_connect(struct site *site, struct error *error)
{
    g_autoptr(GArray) routes = g_array_new(FALSE, FALSE, sizeof(struct proxy_route));
    g_autoptr(GArray) reserved_fds = g_array_new(FALSE, FALSE, sizeof(int));
    bool ok = lay_out(&(struct wiring){site, routes, reserved_fds}, error);
    ARRAY_EACH (int, fd, reserved_fds)
        close(*fd);
    if (!ok)
        return false;
    g_autoptr(cJSON) clients = cJSON_CreateObject();
    POINTERS_EACH (struct node, node, site->nodes)
        json_set_text(clients, node->host.address, node->name);
    struct proxy_config config = {routes, clients,
                                  json_get(json_get(site->plan->stack, "table_format"), "steps")};
    site->proxy = proxy_start(site->base, &config, error);
    return site->proxy != NULL;
}
