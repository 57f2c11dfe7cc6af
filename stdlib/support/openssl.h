// Ownership of OpenSSL's objects.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace krait {

template <auto Free>
struct FreeWith {
  void operator()(auto* object) const { Free(object); }
};

template <class T, auto Free>
using Owned = std::unique_ptr<T, FreeWith<Free>>;

inline const unsigned char* unsigned_data(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.empty() ? "" : bytes.data());
}

inline unsigned char* writable_data(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

}  // namespace krait
