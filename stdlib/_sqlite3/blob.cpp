// `sqlite3.Blob`: one stored value, read and written in place like a file of fixed size.
#include "connection.h"

namespace krait::sqlite {
namespace {

// The connection holds the handle, so that closing it closes its blobs.
struct Blob : Object {
  RefTo<Connection> connection;
  int64_t offset = 0;
  int64_t size = 0;
  bool is_read_only = false;

  void traverse(Visitor& visit) { visit(connection); }
};

Result<BlobHandle> handle_of(Thread& thread, Blob& self) {
  KR_TRY(check_thread(thread, *self.connection));
  KR_TRY(check_open(thread, *self.connection));
  const auto found = self.connection->blobs.find(&self);
  if (found == self.connection->blobs.end()) {
    return raise(thread, errors.programming, "Cannot operate on a closed blob.");
  }
  return found->second;
}

// Outside a transaction, this is what commits the blob's writes.
Status close(Thread& thread, Blob& self) {
  if (!is_reachable(*self.connection)) {
    return Ok;
  }
  const Use use(thread, *self.connection);
  const auto entry = use->blobs.extract(&self);
  if (entry.empty()) {
    return Ok;
  }
  return call_patiently(thread, use->handle, [&] {
    return unless_rolled_back(sqlite3_blob_close(std::exchange(*entry.mapped(), nullptr)));
  });
}

// `Function` reads or writes.
template <auto Function>
Status transfer(Thread& thread, Blob& self, int64_t offset, auto* data, size_t length) {
  const BlobHandle handle = KR_TRY(handle_of(thread, self));
  const Use use = KR_TRY(Use::of(thread, *self.connection));
  return call_patiently(thread, use->handle, [&] {
    return *handle == nullptr
               ? SQLITE_ABORT
               : Function(*handle, data, static_cast<int>(length), static_cast<int>(offset));
  });
}

Result<std::string> read_at(Thread& thread, Blob& self, int64_t offset, int64_t length) {
  std::string data(length, '\0');
  KR_TRY(transfer<sqlite3_blob_read>(thread, self, offset, data.data(), data.size()));
  return data;
}

Status write_at(Thread& thread, Blob& self, int64_t offset, std::string_view data) {
  KR_TRY(handle_of(thread, self));
  if (static_cast<int64_t>(data.size()) > self.size - offset) {
    return raise(thread, ValueError, "data longer than blob length");
  }
  if (self.is_read_only) {  // SQLite would refuse too, and then again at the close
    return Outcome(SQLITE_READONLY).check(thread);
  }
  return transfer<sqlite3_blob_write>(thread, self, offset, data.data(), data.size());
}

Ref read(Thread& thread, Blob& self, std::optional<int> most) {
  const int64_t start = self.offset;
  const int64_t rest = self.size - start;
  const int64_t length = most.value_or(-1) < 0 ? rest : std::min<int64_t>(*most, rest);
  const std::string data = KR_TRY(read_at(thread, self, start, length));
  self.offset = start + length;
  return make_bytes(thread, data);
}

Status write(Thread& thread, Blob& self, Buffer data) {
  const int64_t start = self.offset;
  KR_TRY(write_at(thread, self, start, data.bytes()));
  self.offset = start + static_cast<int64_t>(data.size);
  return Ok;
}

Status seek(Thread& thread, Blob& self, int distance, std::optional<int> given_origin) {
  KR_TRY(handle_of(thread, self));
  const int64_t origins[] = {0, self.offset, self.size};
  const unsigned origin = given_origin.value_or(0);
  if (origin >= std::size(origins)) {
    return raise(thread, ValueError, "'origin' should be os.SEEK_SET, os.SEEK_CUR, or os.SEEK_END");
  }
  const int64_t offset = origins[origin] + distance;
  if (offset > INT_MAX) {
    return raise(thread, OverflowError, "seek offset results in overflow");
  }
  if (offset < 0 || offset > self.size) {
    return raise(thread, ValueError, "offset out of blob range");
  }
  self.offset = offset;
  return Ok;
}

Result<int64_t> to_offset(Thread& thread, Blob& self, Value key) {
  if (!KR_TRY(has_index(thread, key))) {
    return raise(thread, TypeError, "Blob indices must be integers");
  }
  const Ref index = KR_TRY(to_index(thread, key));
  if (!index.is_small_int()) {
    return raise(thread, IndexError, "cannot fit 'int' into an index-sized integer");
  }
  const int64_t offset = index.small_int() + (index.small_int() < 0 ? self.size : 0);
  if (offset < 0 || offset >= self.size) {
    return raise(thread, IndexError, "Blob index out of range");
  }
  return offset;
}

// The stored bytes from a slice's lowest index to its highest.
struct Window {
  SliceBounds bounds{};
  int64_t count = 0;
  int64_t start = 0;
  std::string data;

  char& operator[](int64_t index) { return data[bounds.start + index * bounds.step - start]; }

  static Result<Window> of(Thread& thread, Blob& blob, Value slice) {
    Window window;
    KR_TRY(unpack_slice(thread, slice, &window.bounds));
    window.count = window.bounds.fit(blob.size);
    if (window.count > 0) {
      const int64_t reach = (window.count - 1) * window.bounds.step;
      window.start = window.bounds.start + std::min<int64_t>(reach, 0);
      window.data = KR_TRY(read_at(thread, blob, window.start, std::abs(reach) + 1));
    }
    return window;
  }
};

Ref subscript(Thread& thread, Blob& self, Value key) {
  KR_TRY(handle_of(thread, self));
  if (!key.has_kind(KR_KIND_SLICE)) {
    const std::string byte = KR_TRY(read_at(thread, self, KR_TRY(to_offset(thread, self, key)), 1));
    return make_int(thread, static_cast<uint8_t>(byte[0]));
  }
  Window window = KR_TRY(Window::of(thread, self, key));
  std::string selected;
  for (int64_t index = 0; index < window.count; ++index) {
    selected += window[index];
  }
  return make_bytes(thread, selected);
}

Status assign(Thread& thread, Blob& self, Value key, Value value) {
  KR_TRY(handle_of(thread, self));
  const bool is_slice = key.has_kind(KR_KIND_SLICE);
  if (value.is_absent()) {
    return raise(thread, TypeError, "Blob doesn't support {} deletion",
                 is_slice ? "slice" : "item");
  }
  if (!is_slice) {
    const int64_t offset = KR_TRY(to_offset(thread, self, key));
    const Ref byte = KR_TRY(to_index(thread, value));
    if (!byte.is_small_int() || byte.small_int() < 0 || byte.small_int() > UINT8_MAX) {
      return raise(thread, ValueError, "byte must be in range(0, 256)");
    }
    return write_at(thread, self, offset, std::string(1, static_cast<char>(byte.small_int())));
  }
  const Buffer given = KR_TRY(Buffer::of(thread, value));
  Window window = KR_TRY(Window::of(thread, self, key));
  if (static_cast<int64_t>(given.size) != window.count) {
    return raise(thread, IndexError, "Blob slice assignment is wrong size");
  }
  for (int64_t index = 0; index < window.count; ++index) {
    window[index] = given.bytes()[index];
  }
  return write_at(thread, self, window.start, window.data);
}

Ref open(Thread& thread, Use connection, CString table, CString column, int64_t row,
         std::optional<bool> is_read_only, std::optional<CString> schema) {
  RefTo<Blob> self = KR_TRY(create<Blob>(thread));
  self->connection = *connection;
  self->is_read_only = is_read_only.value_or(false);
  const BlobHandle handle = connection->blobs[&*self] = std::make_shared<sqlite3_blob*>();
  sqlite3* database = connection->handle;
  int size = 0;
  KR_TRY(call_patiently(thread, database, [&] {
    const int code = sqlite3_blob_open(database, schema_or_main(schema), table.text, column.text,
                                       row, is_read_only.value_or(false) ? 0 : 1, handle.get());
    size = code == SQLITE_OK ? sqlite3_blob_bytes(*handle) : 0;
    return code;
  }));
  self->size = size;
  return self;
}

template <int64_t Blob::*kField>
Result<int64_t> read_field(Thread& thread, Blob& self) {
  KR_TRY(handle_of(thread, self));
  return self.*kField;
}

}  // namespace

void define_blob(const ModuleBuilder& module, const TypeBuilder& connection) {
  const TypeBuilder type = module.type<Blob>("sqlite3.Blob", "A stored value, open like a file.",
                                             KR_TYPE_WEAKLY_REFERABLE);
  type.method("read(self, length=-1, /)", "Read from the offset; by default, to the end.",
              named<read>);
  type.method("write(self, data, /)", "Write at the offset. A blob cannot grow.", named<write>);
  type.method("seek(self, offset, origin=0, /)", "Move the offset.", named<seek>);
  type.method("tell(self, /)", "Return the offset.", named<read_field<&Blob::offset>>);
  type.method("close(self, /)", "Close the blob.", [](Thread& thread, Blob& self) -> Status {
    KR_TRY(Use::of(thread, *self.connection));
    return close(thread, self);
  });
  type.special("__del__(self, /)", named<close>);
  type.special("__enter__(self, /)", [](Thread& thread, Blob& self) -> Ref {
    KR_TRY(handle_of(thread, self));
    return self;
  });
  type.special("__exit__(self, type, val, tb, /)", [](Thread& thread, Blob& self) -> Result<bool> {
    KR_TRY(handle_of(thread, self));
    KR_TRY(close(thread, self));
    return false;
  });
  type.special("__len__(self, /)", named<read_field<&Blob::size>>);
  type.special("__getitem__(self, key, /)", named<subscript>);
  type.special("__setitem__(self, key, value, /)", named<assign>);
  type.special("__delitem__(self, key, /)", named<assign>);
  type.attribute("__iter__", None);
  connection.method("blobopen(self, table, column, rowid, /, *, readonly=False, name='main')",
                    "Open one stored value.", named<open>);
}

}  // namespace krait::sqlite
