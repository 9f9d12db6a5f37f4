#include "residua/engine.hpp"

#include "engine/runtime.hpp"

namespace residua {

Engine::Engine(const EngineOptions& options)
    : runtime_(std::make_unique<engine::Runtime>(options)) {}

Engine::~Engine() = default;

std::vector<DeviceInfo> Engine::devices() const { return runtime_->devices(); }

std::string Engine::why_no_gpu() const { return runtime_->why_no_gpu(); }

Counters Engine::counters() const { return runtime_->counters(); }

unsigned Engine::threads() const noexcept { return runtime_->pool().threads(); }

const char* version() noexcept { return RESIDUA_VERSION; }

}  // namespace residua
