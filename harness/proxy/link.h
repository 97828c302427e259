/* One client connection of the proxy, and the connection to the server that belongs to it. */
#pragma once

#include "proxy/server.h"

#include <netinet/in.h>

struct link;

/* Takes `fd`. The link frees itself when either side is done with it. */
void link_open(struct server *server, const struct proxy_route *route, const char *client, int fd);

/* Carries out forward, answer, close or reset on a parked link. */
void link_obey(struct link *link, const cJSON *order);

struct sockaddr_in link_address(const char *address, int port);
