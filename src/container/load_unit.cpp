#include "container/load_unit.h"

namespace gfxcheck {
namespace {

struct ContainerName {
  std::string_view article;
  std::string_view noun;
};

ContainerName name_of(Container container) {
  switch (container) {
    case Container::CodeObject: return {"a ", "code object"};
    case Container::Bundle: return {"a ", "bundle"};
    case Container::EmbeddedBundle: return {"an ", "embedded bundle"};
    case Container::EmbeddedCode: return {"", "embedded code"};
    case Container::TvmModule: return {"a ", "TVM module"};
    case Container::IreeModule: return {"an ", "IREE module"};
    case Container::KpackEntry: return {"a ", "kpack entry"};
    case Container::AotritonPack: return {"an ", "AOTriton pack"};
    case Container::OffloadingSection: return {"an ", "offloading section"};
    case Container::RdcObject: return {"an ", "-fgpu-rdc object"};
    case Container::LtoObject: return {"an ", "-flto object"};
    case Container::OpenMpImage: return {"an ", "OpenMP image"};
    case Container::SyclImage: return {"a ", "SYCL image"};
  }
  return {};
}

}  // namespace

std::string_view to_string(Container container) { return name_of(container).noun; }

std::string with_article(Container container) {
  const ContainerName name = name_of(container);
  return std::string(name.article).append(name.noun);
}

}  // namespace gfxcheck
