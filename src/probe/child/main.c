// gfxcheck-probe: the only process of ours that ever opens a HIP library. It is plain C, so that it brings no C++
// library that could clash with the runtime's.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "probe/child/child.h"

void send_reply(const struct ProbeReply* reply) {
  if (send(kChannelDescriptor, reply, sizeof *reply, MSG_NOSIGNAL) < 0) _exit(1);
}

void give_up(const char* what, const char* why) {
  struct ProbeReply reply = {.kind = kReplyTrouble};
  snprintf(reply.text, sizeof reply.text, "%s: %s", what, why);
  send_reply(&reply);
  _exit(1);
}

int main(int argc, char** argv) {
  if (argc == 3 && strcmp(argv[1], "real") == 0) return serve_hip(argv[2]);
  if (argc == 3 && strcmp(argv[1], "virtual") == 0) {
    // The loader only warns of a library that it can't preload, and HIP would then find the real GPUs.
    if (dlsym(RTLD_DEFAULT, "gfxcheck_virtual_gpu") == NULL) give_up("cannot use the virtual GPU", "it did not load");
    return serve_hip(argv[2]);
  }
  if (argc == 2 && strcmp(argv[1], "keep") == 0) return keep_scratch_folder();
  if (argc >= 6 && strcmp(argv[1], "supervise") == 0) return supervise_command(argv + 2);
  fputs("This program is a part of gfxcheck, which starts it: see gfxcheck check --help, under --probe.\n", stderr);
  return 2;
}

// The start-up code is linked to this wrapper, so that the version of the function behind it can be chosen too.
#if defined(__x86_64__) && defined(__GLIBC__)
__asm__(".symver first_start_main,__libc_start_main@GLIBC_2.2.5");
int first_start_main(void* program, int argc, char** argv, void* init, void* fini, void* loader_fini, void* stack);
// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __wrap___libc_start_main(void* program, int argc, char** argv, void* init, void* fini, void* loader_fini,
                             void* stack) {
  return first_start_main(program, argc, argv, init, fini, loader_fini, stack);
}
#endif
