// The runtime's compiler library unpacks bundles in temporary files, which a crash strands, and a runtime from inside
// an archive has to be on disk. Neither gfxcheck nor the child that opens HIP can clean up after being killed, so
// this process does: the kernel closes their ends of the channel however they die.
#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "probe/child/child.h"

static int remove_entry(const char* path, const struct stat* status, int kind, struct FTW* place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

static int make_folder(const char* parent, char* path, size_t room) {
  // LD_PRELOAD and LD_AUDIT will name files in it, and can't hold these characters.
  if (parent == NULL || parent[0] != '/' || strpbrk(parent, " :$") != NULL) return 0;
  return snprintf(path, room, "%s/gfxcheck-XXXXXX", parent) < (int)room && mkdtemp(path) != NULL;
}

int keep_scratch_folder(void) {
  const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  for (size_t i = 0; i < sizeof endings / sizeof *endings; ++i) signal(endings[i], SIG_IGN);

  struct ProbeReply reply = {.kind = kReplyDone};
  char* const path = reply.text;
  if (!make_folder(getenv("TMPDIR"), path, sizeof reply.text) && !make_folder("/tmp", path, sizeof reply.text)) {
    give_up("cannot make a temporary folder (set TMPDIR)", strerror(errno));
  }
  signal(SIGPIPE, SIG_IGN);
  if (write(kChannelDescriptor, &reply, sizeof reply) > 0) {
    char nothing = 0;
    while (read(kChannelDescriptor, &nothing, 1) > 0) continue;
  }
  return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0 ? 0 : 1;
}
