// The record of a watched program: what the watcher writes and gfxcheck reads. Shared by C and C++.
//
// Every process appends to one file, an event at a time and before it goes on, so that no way of dying loses one.
#pragma once

#include <stdint.h>

/// Names the folder of the record and of the saved images.
#define GFXCHECK_RECORD_VARIABLE "GFXCHECK_RECORD"
#define GFXCHECK_EVENTS_FILE "events"
/// A watcher that fails to write an event removes this file, which needs neither space nor a descriptor.
#define GFXCHECK_INTACT_FILE "intact"

enum WatchEventKind {
  /// A new process, which starts as a copy of the process `handle`.
  kEventForked,
  /// The loader looks for `name`, which the object at `caller` lists as a need (`number` is 1) or opens by itself.
  kEventSought,
  /// It has come to the file `name`, which exists.
  kEventFound,
  /// The object `name` lies at `handle`. `number` is its WatchedRuntime. A process's first is its program.
  kEventOpened,
  kEventClosed,
  /// The variable "NAME=value" in `name` is set as the runtime starts.
  kEventVariable,
  /// HIP takes the GPU whose instruction set is `name` for its next device.
  kEventDevice,
  /// The function `name` is about to be called on device `number`. `role` tells what `handle` and `text` are.
  kEventCall,
  /// The thread's last call gave `number`, and the module or function `handle`.
  kEventReturned,
  /// The code at `caller` ends the process with abort or a failed assertion.
  kEventAborted,
  /// The file `name`, which is called like a kernel library's, could not be opened.
  kEventFileMissed,
  /// The runtime `name` could not be watched.
  kEventUnwatched,
};

enum WatchedRuntime { kNoRuntime, kHipRuntime, kHsaRuntime };

enum CallRole {
  /// One of the calls that programs begin with, inside which HIP starts.
  kStartsHip,
  kStartsHsa,
  /// A library hands HIP the bundle at `handle`.
  kRegistersBundle,
  /// These launch or look up the kernel or variable `text` of the bundle at `handle`.
  kLaunchesRegistered,
  kResolvesRegistered,
  /// `text` is the path.
  kLoadsPath,
  /// `handle` is the image's address, and `text` the path of its saved copy.
  kLoadsImage,
  /// The kernel `text` of the module `handle`.
  kLooksUpKernel,
  /// The function `handle`, which a look-up gave.
  kLaunchesFunction,
};

/// Followed by `name_size` bytes of name and `text_size` bytes of text.
struct WatchEvent {
  /// Unlike a process id, it is new after exec and is never used again.
  uint64_t process;
  /// Of the monotonic clock.
  uint64_t milliseconds;
  uint64_t handle;
  uint64_t caller;
  int32_t thread;
  int32_t number;
  uint16_t kind;
  uint16_t role;
  uint16_t name_size;
  uint16_t text_size;
};
