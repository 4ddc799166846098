#pragma once

#include "probe/old_glibc.h"
#include "probe/protocol.h"

/// Opens HIP, lists its devices, then loads images until the channel closes.
int serve_hip(const char* library);

/// Makes a folder, sends its path, and removes it once the channel closes.
int keep_scratch_folder(void);

/// `words` are the descriptors of the channel and of the scratch folder's lease, variables to set, "--" and the
/// command.
int supervise_command(char** words);

/// Ends the process if nobody listens.
void send_reply(const struct ProbeReply* reply);
/// Reports "what: why" and ends the process.
_Noreturn void give_up(const char* what, const char* why);
