// Holds what we declare of HIP against HIP's own headers. A program of its own, to keep them out of the other tests.
#define __HIP_PLATFORM_AMD__  // NOLINT(bugprone-reserved-identifier)
#include <hip/hip_runtime_api.h>

#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>
#include <type_traits>

#include "probe/child/hip_api.h"
#include "rocm/hip_error.h"

namespace {

// A type as hip_api.h spells it.
template <class Type>
struct Plain {
  using type = std::conditional_t<std::is_enum_v<Type> && sizeof(Type) == sizeof(int), int, Type>;
};
template <class Type>
struct Plain<Type*> {
  using type = std::conditional_t<std::is_class_v<Type>, void, Type>*;
};
template <class Type>
struct Plain<Type**> {
  using type = Plain<Type*>::type*;
};
template <class Result, class... Parameters>
auto plain(Result (*)(Parameters...)) -> Plain<Result>::type (*)(typename Plain<Parameters>::type...);

#define AGREES(function) std::is_same_v<decltype(plain(&(function))), decltype(HipApi::function)>
static_assert(AGREES(hipGetErrorName));
static_assert(AGREES(hipGetErrorString));
static_assert(AGREES(hipGetDeviceCount));
static_assert(AGREES(hipGetDeviceProperties));
static_assert(AGREES(hipSetDevice));
static_assert(AGREES(hipModuleLoadData));
static_assert(AGREES(hipModuleGetFunction));
static_assert(AGREES(hipModuleGetGlobal));
static_assert(AGREES(hipModuleLaunchKernel));
static_assert(AGREES(hipModuleUnload));
static_assert(AGREES(hipFuncGetAttributes));
// C++ has a template of this name too.
constexpr hipError_t (*kGetSymbolAddress)(void**, const void*) = hipGetSymbolAddress;
static_assert(std::is_same_v<decltype(plain(kGetSymbolAddress)), decltype(HipApi::hipGetSymbolAddress)>);
static_assert(sizeof(HipApi) == 12 * sizeof(void*), "a new function needs a line above");

static_assert(int{kHipOutOfMemory} == hipErrorOutOfMemory && int{kHipNoDevice} == hipErrorNoDevice);
static_assert(int{kHipFileNotFound} == hipErrorFileNotFound);
static_assert(sizeof(hipDeviceProp_t) <= kHipPropertiesRoom);
static_assert(offsetof(hipDeviceProp_t, name) == 0 && sizeof(hipDeviceProp_t::name) == kHipProductNameSize);
static_assert(offsetof(hipDeviceProp_t, gcnArchName) >= kHipProductNameSize);

int number_in_header(std::string_view name) {
#define KNOWN(error) \
  if (name == #error) return error
  KNOWN(hipErrorInvalidValue);
  KNOWN(hipErrorOutOfMemory);
  KNOWN(hipErrorInvalidDeviceFunction);
  KNOWN(hipErrorNoDevice);
  KNOWN(hipErrorInvalidImage);
  KNOWN(hipErrorNoBinaryForGpu);
  KNOWN(hipErrorInvalidKernelFile);
  KNOWN(hipErrorFileNotFound);
  KNOWN(hipErrorSharedObjectInitFailed);
  KNOWN(hipErrorIllegalState);
  KNOWN(hipErrorNotFound);
  KNOWN(hipErrorNotSupported);
  return -1;
}

}  // namespace

int main() {
  int wrong = 0;
  for (const gfxcheck::HipError& error : gfxcheck::hip_errors()) {
    const int expected = number_in_header(error.name);
    if (error.number == expected) continue;
    std::printf("%s is %d in our table and %d in HIP's header\n", std::string(error.name).c_str(), error.number,
                expected);
    ++wrong;
  }
  return wrong;
}
