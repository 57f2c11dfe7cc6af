// The C library's databases of users, groups, hosts and services. Any of them may be a server on
// the network, so a lookup runs without the GIL, and takes the form that has no static storage.
#pragma once

#include <krait/system.h>

#include <vector>

namespace krait {

template <class Entry>
class NameServiceEntry {
 public:
  // Calls `function(keys..., entry, room, size, found)`, as for `getpwnam_r`. Null if there is no
  // such entry. The result lasts until the next search.
  template <class Function, class... Keys>
  const Entry* find(Thread& thread, Function function, Keys... keys) {
    while (true) {
      Entry* found = nullptr;
      const int error = without_gil(
          thread, [&] { return function(keys..., &entry_, room_.data(), room_.size(), &found); });
      if (error == ENOMEM) {
        throw std::bad_alloc();
      }
      if (error != ERANGE) {
        return error == 0 ? found : nullptr;
      }
      room_.resize(2 * room_.size());
    }
  }

 private:
  Entry entry_{};
  std::vector<char> room_ = std::vector<char>(1024);  // for what the entry points to
};

// An array of C strings that ends with null.
inline Ref list_of_names(Thread& thread, char* const* names) {
  Ref list = KR_TRY(make_list(thread, {}));
  for (; names != nullptr && *names != nullptr; ++names) {
    KR_TRY(list_append(thread, list, KR_TRY(decode_system_text(thread, *names))));
  }
  return list;
}

}  // namespace krait
