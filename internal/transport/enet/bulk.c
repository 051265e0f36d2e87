// libenet has no hook for its socket, but calls enet_socket_send and
// enet_socket_receive through the dynamic linker, which prefers the definitions
// here. A libenet linked with -Bsymbolic keeps to its own.
#define _GNU_SOURCE
#include "bulk.h"

#ifndef __linux__

bulk_socket *bulk_create(ENetSocket socket) { return NULL; }
void bulk_begin(bulk_socket *bulk) {}
void bulk_end(void) {}

#else

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DATAGRAMS_PER_CALL = 64 };

typedef struct {
  int next, count;
  struct mmsghdr headers[DATAGRAMS_PER_CALL];
  struct iovec buffers[DATAGRAMS_PER_CALL];
  struct sockaddr_in addresses[DATAGRAMS_PER_CALL];
  // The odd size keeps the datagrams from competing for the same cache sets.
  char bytes[DATAGRAMS_PER_CALL][ENET_PROTOCOL_MAXIMUM_MTU + 64];
} datagrams;

struct bulk_socket {
  ENetSocket socket;
  datagrams in, out;
};

static _Thread_local bulk_socket *current;

static void prepare(datagrams *d) {
  for (int i = 0; i < DATAGRAMS_PER_CALL; i++) {
    d->buffers[i] = (struct iovec){d->bytes[i], ENET_PROTOCOL_MAXIMUM_MTU};
    d->headers[i].msg_hdr = (struct msghdr){
        .msg_name = &d->addresses[i], .msg_namelen = sizeof d->addresses[i], .msg_iov = &d->buffers[i], .msg_iovlen = 1};
  }
}

bulk_socket *bulk_create(ENetSocket socket) {
  bulk_socket *bulk = calloc(1, sizeof *bulk);
  if (bulk == NULL) return NULL;
  bulk->socket = socket;
  prepare(&bulk->in);
  prepare(&bulk->out);
  return bulk;
}

// A datagram that the kernel refuses counts as lost on the way.
static void send_held(bulk_socket *bulk) {
  datagrams *out = &bulk->out;
  for (int done = 0; done < out->count;) {
    int sent = sendmmsg(bulk->socket, out->headers + done, out->count - done, MSG_NOSIGNAL);
    done += sent > 0 ? sent : errno != EINTR;
  }
  out->count = 0;
}

void bulk_begin(bulk_socket *bulk) { current = bulk; }

void bulk_end(void) {
  if (current != NULL) send_held(current);
  current = NULL;
}

int enet_socket_send(ENetSocket socket, const ENetAddress *to, const ENetBuffer *parts, size_t count) {
  if (current == NULL) return ((__typeof__(&enet_socket_send))dlsym(RTLD_NEXT, __func__))(socket, to, parts, count);
  datagrams *out = &current->out;
  size_t length = 0;
  for (const ENetBuffer *part = parts; part < parts + count; part++) {
    if (part->dataLength > ENET_PROTOCOL_MAXIMUM_MTU - length) return 0;
    memcpy(out->bytes[out->count] + length, part->data, part->dataLength);
    length += part->dataLength;
  }
  out->buffers[out->count].iov_len = length;
  out->addresses[out->count] = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(to->port), .sin_addr = {to->host}};
  if (++out->count == DATAGRAMS_PER_CALL) send_held(current);
  return (int)length;
}

int enet_socket_receive(ENetSocket socket, ENetAddress *from, ENetBuffer *parts, size_t count) {
  if (current == NULL) return ((__typeof__(&enet_socket_receive))dlsym(RTLD_NEXT, __func__))(socket, from, parts, count);
  datagrams *in = &current->in;
  if (in->next >= in->count) {
    in->next = 0;
    in->count = recvmmsg(socket, in->headers, DATAGRAMS_PER_CALL, 0, NULL);
    if (in->count <= 0) return 0;
  }
  int i = in->next++;
  *from = (ENetAddress){.host = in->addresses[i].sin_addr.s_addr, .port = ntohs(in->addresses[i].sin_port)};
  size_t length = in->headers[i].msg_len;
  // To libenet, a length of 0 or an error means stop reading. One byte is just as
  // useless to it, and lets it go on to the next datagram.
  if (length == 0 || length > parts->dataLength || in->headers[i].msg_hdr.msg_flags & MSG_TRUNC) length = 1;
  memcpy(parts->data, in->bytes[i], length);
  return (int)length;
}

#endif
