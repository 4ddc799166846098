#include "probe/record.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>

#include "codeobject/demangle.h"
#include "support/paths.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

constexpr size_t kMostEvents = 4'000'000;

struct Event : WatchEvent {
  std::string name;
  std::string text;
};

bool read_event(std::istream& file, Event& event) {
  if (!file.read(reinterpret_cast<char*>(static_cast<WatchEvent*>(&event)), sizeof(WatchEvent))) return false;
  event.name.resize(event.name_size);
  event.text.resize(event.text_size);
  return file.read(event.name.data(), event.name_size) && file.read(event.text.data(), event.text_size);
}

/// Without "bin/../lib" and the like, but with the file's own name, which may be a link's.
std::string tidy_path(const std::string& path) {
  if (path.find("/.") == std::string::npos && path.find("//") == std::string::npos) return path;
  std::error_code error;
  const std::string folder = std::filesystem::canonical(parent_path(path), error);
  return error ? path : join_path(folder, base_name(path));
}

/// Follows the events of one process.
class ProcessReader {
 public:
  /// A child of fork has its parent's libraries and handles, and none of its history.
  ProcessReader forked() const {
    ProcessReader child = *this;
    child.process_.calls.clear();
    child.process_.missing.clear();
    child.process_.refused.clear();
    child.process_.missed_files.clear();
    child.pending_.clear();
    child.sought_.reset();
    child.found_.reset();
    return child;
  }

  void take(const Event& event) {
    switch (event.kind) {
      case kEventSought:
        give_up_search();
        sought_ = {event.name, path_at(event.caller), event.number != 0};
        break;
      case kEventFound:
        sought_.reset();
        found_ = event.name;
        break;
      case kEventOpened: add_object(event); break;
      case kEventClosed: close_object(event.handle); break;
      case kEventVariable: add_variable(event.name); break;
      // "amdgcn-amd-amdhsa--gfx90a:xnack-"
      case kEventDevice: process_.devices.push_back(event.name.substr(event.name.find("--") + 2)); break;
      case kEventCall: begin_call(event); break;
      case kEventReturned: end_call(event); break;
      case kEventAborted: add_abort(event); break;
      case kEventFileMissed: process_.missed_files.insert(event.name); break;
      case kEventUnwatched: process_.unwatched.push_back(event.name); break;
      default: break;
    }
  }

  WatchedProcess finish() {
    give_up_search();
    blame_failed_start();
    return std::move(process_);
  }

 private:
  struct Function {
    CodeSource code;
    std::string kernel;
  };

  void give_up_search() {
    if (sought_) add_unique(process_.missing, *sought_);
    if (found_ && !has_opened(*found_)) process_.refused.insert(tidy_path(*found_));
    sought_.reset();
    found_.reset();
  }

  /// Under any of its names.
  bool has_opened(const std::string& path) const {
    return std::ranges::any_of(process_.objects, [&](const LoadedObject& object) {
      std::error_code ignored;
      return std::filesystem::equivalent(object.path, path, ignored);
    });
  }

  // HIP starts inside whichever call comes first. If it comes to no device, it has not looked at anybody's code.
  void blame_failed_start() {
    const auto has_used_code = [](const WatchedCall& call) { return call.uses_code() && call.succeeded(); };
    if (!process_.started_runtime || !process_.devices.empty() || std::ranges::any_of(process_.calls, has_used_code)) {
      return;
    }
    for (WatchedCall& call : process_.calls) {
      if (!call.uses_code() || call.is_hsa()) continue;
      call.role = kStartsHip;
      call.code = {};
      call.kernel.clear();
    }
  }

  void add_object(const Event& event) {
    sought_.reset();
    found_.reset();
    object_at_[event.handle] = process_.objects.size();
    process_.objects.push_back(
        {tidy_path(event.name), static_cast<WatchedRuntime>(event.number), process_.started_runtime});
  }

  void close_object(uint64_t base) {
    const auto found = object_at_.find(base);
    if (found == object_at_.end()) return;
    LoadedObject& object = process_.objects[found->second];
    // OpenMP's runtime closes HSA when it has finished with it.
    if (object.runtime == kNoRuntime || !process_.started_runtime) object.is_open = false;
    object_at_.erase(found);
  }

  void add_variable(const std::string& assignment) {
    const size_t equals = assignment.find('=');
    if (equals != std::string::npos) process_.variables[assignment.substr(0, equals)] = assignment.substr(equals + 1);
  }

  /// The base and the index of the object that holds an address.
  const std::pair<const uint64_t, size_t>* holder_of(uint64_t address) const {
    const auto after = object_at_.upper_bound(address);
    return after == object_at_.begin() || address == 0 ? nullptr : &*std::prev(after);
  }

  std::string path_at(uint64_t address) const {
    const auto* holder = holder_of(address);
    return holder != nullptr ? process_.objects[holder->second].path : "";
  }

  CodeSource bundle_at(uint64_t address) {
    const auto* holder = holder_of(address);
    if (holder == nullptr) return {};
    LoadedObject& object = process_.objects[holder->second];
    object.has_registered = true;
    return {.path = object.path, .address = address - holder->first};
  }

  void begin_call(const Event& event) {
    const std::string function = demangle(event.name);
    WatchedCall call{.role = static_cast<CallRole>(event.role),
                     .function = function.substr(0, function.find('(')),
                     .caller = path_at(event.caller),
                     .device = event.number,
                     .milliseconds = event.milliseconds};
    switch (call.role) {
      case kStartsHip: break;
      case kStartsHsa: process_.started_runtime = true; break;
      case kRegistersBundle:
      case kLaunchesRegistered:
      case kResolvesRegistered:
        call.code = bundle_at(event.handle);
        call.kernel = event.text;
        break;
      case kLoadsPath: call.code = {tidy_path(event.text)}; break;
      case kLoadsImage: call.code = {event.text, true}; break;
      case kLooksUpKernel:
        call.code = modules_[event.handle];
        call.kernel = event.text;
        break;
      case kLaunchesFunction:
        call.code = functions_[event.handle].code;
        call.kernel = functions_[event.handle].kernel;
        break;
    }
    pending_[event.thread].push_back(process_.calls.size());
    process_.calls.push_back(std::move(call));
  }

  void end_call(const Event& event) {
    std::vector<size_t>& open = pending_[event.thread];
    if (open.empty()) return;
    WatchedCall& call = process_.calls[open.back()];
    call.result = event.number;
    if (call.succeeded() && call.is_load()) modules_[event.handle] = call.code;
    if (call.succeeded() && call.role == kLooksUpKernel) functions_[event.handle] = {call.code, call.kernel};
    // There are thousands of these, and all that they tell is now with their library.
    if (call.role == kRegistersBundle && open.back() + 1 == process_.calls.size()) process_.calls.pop_back();
    open.pop_back();
  }

  void add_abort(const Event& event) {
    for (const size_t call : pending_[event.thread]) process_.calls[call].aborted = true;
    if (pending_[event.thread].empty() && process_.aborted_by.empty()) process_.aborted_by = path_at(event.caller);
  }

  WatchedProcess process_;
  std::map<uint64_t, size_t> object_at_;
  std::map<uint64_t, CodeSource> modules_;
  std::map<uint64_t, Function> functions_;
  /// The calls that each thread is in, the innermost last: HSA starts within a call of HIP's.
  std::map<int, std::vector<size_t>> pending_;
  /// The search that the loader is in: what it lacks so far, or the last file that it came to.
  std::optional<MissingLibrary> sought_;
  std::optional<std::string> found_;
};

}  // namespace

Record read_record(const std::string& folder) {
  std::vector<ProcessReader> readers;
  std::map<uint64_t, size_t> reader_of;
  std::ifstream file(join_path(folder, GFXCHECK_EVENTS_FILE), std::ios::binary);
  Event event{};
  for (size_t count = 0; count < kMostEvents && read_event(file, event); ++count) {
    const auto parent = event.kind == kEventForked ? reader_of.find(event.handle) : reader_of.end();
    const auto [place, is_new] = reader_of.try_emplace(event.process, readers.size());
    if (is_new) readers.push_back(parent != reader_of.end() ? readers[parent->second].forked() : ProcessReader());
    readers[place->second].take(event);
  }
  Record record{.is_whole = file.eof() && access(join_path(folder, GFXCHECK_INTACT_FILE).c_str(), F_OK) == 0};
  for (ProcessReader& reader : readers) record.processes.push_back(reader.finish());
  return record;
}

}  // namespace gfxcheck
