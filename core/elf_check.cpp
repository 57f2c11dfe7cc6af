#include "elf_check.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <vector>

#include "load_error.h"

namespace krait::core {
namespace {

class ElfReader {
 public:
  ElfReader(const std::string& file, uint64_t size)
      : file_(file), size_(size), descriptor_(open(file.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) {
      fail_to_read();
    }
  }
  ElfReader(const ElfReader&) = delete;
  ~ElfReader() { close(descriptor_); }

  // A file too short to hold the whole magic number passes, and is then found to be truncated.
  bool starts_like_elf() const {
    const std::vector<char> magic = read<char>(0, std::min<uint64_t>(size_, SELFMAG));
    return std::equal(magic.begin(), magic.end(), ELFMAG);
  }

  void require(uint64_t offset, uint64_t length) const {
    if (offset > size_ || length > size_ - offset) {
      throw LoadError(file_, "the file is truncated: it has " + std::to_string(size_) +
                                 " bytes and needs at least " + std::to_string(offset + length));
    }
  }

  template <typename Record>
  std::vector<Record> read(uint64_t offset, size_t count) const {
    require(offset, count * sizeof(Record));
    std::vector<Record> records(count);
    if (pread(descriptor_, records.data(), count * sizeof(Record), static_cast<off_t>(offset)) <
        0) {
      fail_to_read();
    }
    return records;
  }

 private:
  [[noreturn]] void fail_to_read() const {
    const char* reason = std::strerror(errno);
    throw LoadError(file_, std::string("cannot be read: ") + reason);
  }

  const std::string& file_;
  uint64_t size_;
  int descriptor_;
};

uint64_t size_of_regular_file(const std::string& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) {
    const std::string reason = errno == ENOENT ? "no such file" : std::strerror(errno);
    throw LoadError(file, "the plugin is missing: " + reason);
  }
  if (!S_ISREG(status.st_mode)) {
    throw LoadError(file, "not a plugin: it is not a regular file");
  }
  return status.st_size;
}

}  // namespace

void check_whole_elf_file(const std::string& file) {
  const ElfReader reader(file, size_of_regular_file(file));
  if (!reader.starts_like_elf()) {
    throw LoadError(file, "not a plugin: it is not a shared library");
  }
  const Elf64_Ehdr header = reader.read<Elf64_Ehdr>(0, 1).front();
  if (header.e_ident[EI_CLASS] != ELFCLASS64) {
    throw LoadError(file, "built for another ABI: it is not a 64-bit library");
  }
  reader.require(header.e_shoff, uint64_t{header.e_shnum} * header.e_shentsize);
  for (const Elf64_Phdr& segment : reader.read<Elf64_Phdr>(header.e_phoff, header.e_phnum)) {
    reader.require(segment.p_offset, segment.p_filesz);
  }
}

}  // namespace krait::core
