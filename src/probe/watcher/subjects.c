// A hash table that is only ever added to, and so needs no lock. Its memory costs nothing until it is used.
#include "probe/watcher/watcher.h"

enum { kBucketBits = 16, kMostSubjects = 1 << 19 };

static struct Subject* _Atomic buckets[1 << kBucketBits];
static struct Subject subjects[kMostSubjects];
static atomic_size_t subject_count;

struct Subject* subject_for(uintptr_t key) {
  // Fibonacci hashing, which spreads addresses that lie close together.
  struct Subject* _Atomic* const bucket = &buckets[key * 0x9e3779b97f4a7c15ULL >> (64 - kBucketBits)];
  for (struct Subject* known = *bucket; known != NULL; known = known->next) {
    if (known->key == key) return known;
  }
  const size_t index = subject_count++;
  if (index >= kMostSubjects) {
    // Nothing more is remembered, so that every further use is recorded.
    static PER_THREAD struct Subject stranger;
    stranger = (struct Subject){.key = key};
    return &stranger;
  }
  struct Subject* const added = &subjects[index];
  added->key = key;
  added->next = *bucket;
  while (!atomic_compare_exchange_weak(bucket, &added->next, added)) continue;
  return added;
}
