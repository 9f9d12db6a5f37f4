// An optional dependency, loaded when first needed so that no command pays for it at start-up.
#pragma once

#include <dlfcn.h>

#include <initializer_list>

namespace residua::factoring {

// It stays loaded until the process ends.
class SharedLibrary {
 public:
  // Takes the first name that loads.
  SharedLibrary(std::initializer_list<const char*> names, int scope) {
    for (const char* name : names) {
      if (handle_ == nullptr) handle_ = dlopen(name, RTLD_LAZY | scope);
    }
  }

  // Points `target` at a function or variable. False if the library or the symbol is missing.
  template <class T>
  bool bind(T*& target, const char* symbol) const {
    target = handle_ != nullptr ? reinterpret_cast<T*>(dlsym(handle_, symbol)) : nullptr;
    return target != nullptr;
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace residua::factoring
