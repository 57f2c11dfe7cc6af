#include "elf_check.h"

#include <elf.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "load_error.h"

namespace krait::core {
namespace {

class ElfReader {
 public:
  explicit ElfReader(const std::string& file)
      : file_(file), size_(std::filesystem::file_size(file)), stream_(file, std::ios::binary) {
    if (!stream_) {
      throw LoadError(file_, std::string("cannot be read: ") + std::strerror(errno));
    }
  }

  // A file too short to hold the whole magic number passes, and is then found to be truncated.
  bool starts_like_elf() {
    char magic[SELFMAG];
    const auto length = static_cast<std::streamsize>(std::min<uint64_t>(size_, SELFMAG));
    return stream_.read(magic, length) && std::memcmp(magic, ELFMAG, length) == 0;
  }

  void require(uint64_t offset, uint64_t length) const {
    if (offset > size_ || length > size_ - offset) {
      throw LoadError(file_, "the file is truncated: it has " + std::to_string(size_) +
                                 " bytes and needs at least " + std::to_string(offset + length));
    }
  }

  template <typename Record>
  Record read(uint64_t offset) {
    require(offset, sizeof(Record));
    Record record{};
    stream_.seekg(static_cast<std::streamoff>(offset));
    stream_.read(reinterpret_cast<char*>(&record), sizeof record);
    return record;
  }

 private:
  std::string file_;
  uint64_t size_;
  std::ifstream stream_;
};

}  // namespace

void check_whole_elf_file(const std::string& file) {
  ElfReader reader(file);
  if (!reader.starts_like_elf()) {
    throw LoadError(file, "not a plugin: it is not a shared library");
  }
  const auto header = reader.read<Elf64_Ehdr>(0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64) {
    throw LoadError(file, "built for another ABI: it is not a 64-bit library");
  }
  reader.require(header.e_shoff, uint64_t{header.e_shnum} * header.e_shentsize);
  for (uint64_t index = 0; index < header.e_phnum; ++index) {
    const auto segment = reader.read<Elf64_Phdr>(header.e_phoff + index * header.e_phentsize);
    reader.require(segment.p_offset, segment.p_filesz);
  }
}

}  // namespace krait::core
