#include "run/keep/keep.h"

#include "base/each.h"
#include "base/names.h"
#include "base/progress.h"
#include "run/keep/prompt.h"

#include <stdio.h>
#include <sys/socket.h>

/* A proxy of its own leads from the door straight to the service, past every fault. */
static struct proxy *serve_door(const struct cluster *cluster, const struct door *door,
                                struct error *error)
{
    const struct node *service = cluster_node(cluster, door->service);
    struct proxy_route route = {
        door->service,         "user",        DOORS_ADDRESS,  door->port,
        service->host.address, service->port, .is_tcp = true, .is_quiet = true};
    g_autoptr(GArray) routes = g_array_new(FALSE, FALSE, sizeof route);
    g_array_append_val(routes, route);
    return proxy_start(
        cluster->base,
        &(struct proxy_config){routes, .steps = cluster->stack->steps, .listener_fd = door->fd},
        error);
}

static void print_doors(const struct cluster *cluster, const struct doors *doors)
{
    g_autofree char *folder = g_shell_quote(doors->folder);
    puts("\nThe stack is still up. From this machine, you can reach:");
    ARRAY_EACH (struct door, door, doors->services) {
        const struct node *service = cluster_node(cluster, door->service);
        if (service->state == NODE_READY)
            printf("  %-14s http://" DOORS_ADDRESS ":%d\n", door->service, door->port);
    }
    printf("  %-14s lakequake sql %s\n", "SQL prompt", folder);
    g_autoptr(GPtrArray) tables = names_new();
    JSON_EACH (sink, cluster->sinks)
        names_push(tables, json_text(sink, "name"));
    names_add(tables, json_text(cluster->table, "name"));
    g_autofree char *names = names_join(tables, ", ");
    printf("The namespace is %s, and the case wrote to %s.\n", cluster->namespace, names);
    const cJSON *variables = cluster_client(cluster, ROLE_AUDITOR)->variables;
    if (!cluster->stack->has_secrets)
        printf("An S3 store takes the access key %s and the secret key %s.\n",
               json_text(variables, "secrets.access_key"),
               json_text(variables, "secrets.secret_key"));
    puts("Press Enter to stop it.");
    (void)fflush(stdout);
}

/* Nothing is at stake any more, so a node that fails just stays down. */
static void step_nodes(struct cluster *cluster, struct prompt *prompt)
{
    struct error error;
    POINTERS_EACH (struct node, node, cluster->nodes) {
        if (!node->wanted || node_step(node, &error))
            continue;
        node->wanted = false;
        progress_note("%s", error.message);
        prompt_note_failure(prompt, node, error.message);
    }
    for (cJSON *event; proxy_poll(cluster->proxy, &event, &error) && event;)
        cJSON_Delete(event);
    if (cluster->disk)
        disk_poll(cluster->disk, &error);
}

static void serve(struct cluster *cluster, const struct doors *doors, int until_fd)
{
    struct prompt *prompt = prompt_new(cluster, doors->prompt_fd);
    char byte = 0;
    while (recv(until_fd, &byte, 1, MSG_DONTWAIT) != 0 && cluster->platform->wait(cluster->base)) {
        step_nodes(cluster, prompt);
        prompt_step(prompt);
    }
    prompt_free(prompt);
}

bool keep_cluster(struct cluster *cluster, const struct doors *doors, int until_fd,
                  struct error *error)
{
    g_autoptr(GPtrArray) proxies = g_ptr_array_new_with_free_func((GDestroyNotify)proxy_stop);
    ARRAY_EACH (struct door, door, doors->services) {
        g_ptr_array_add(proxies, serve_door(cluster, door, error));
        if (!proxies->pdata[door_at])
            return false;
    }
    g_autofree char *path = g_build_filename(cluster->scratch, "_kept.sqlite", NULL);
    cluster->history =
        history_create(path, cluster->plan->json, error) ? history_open(path, error) : NULL;
    if (!cluster->history)
        return false;
    print_doors(cluster, doors);
    serve(cluster, doors, until_fd);
    g_clear_pointer(&cluster->history, history_close);
    return true;
}
