// Tells a forked child that threads and GPU contexts, which it does not inherit, are its parent's.
#pragma once

namespace residua {

// Remembers the process that made it.
class Birthplace {
 public:
  Birthplace();
  [[nodiscard]] bool is_this_process() const noexcept;

 private:
  unsigned forks_;
};

}  // namespace residua
