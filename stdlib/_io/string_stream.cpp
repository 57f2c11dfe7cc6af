// StringIO: a text stream in memory.
#include "newlines.h"

namespace krait::io {
namespace {

// Characters that take a byte each until a wider one comes, and four from then on.
class Text {
 public:
  Characters characters() const {
    return is_wide_ ? Characters{{wide_.data(), wide_.size(), 4}}
                    : Characters{{narrow_.data(), narrow_.size(), 1}};
  }
  size_t length() const { return characters().length; }

  // A gap before `position` is filled with zeros.
  void overwrite(size_t position, Characters added) {
    if (!is_wide_ && added.width == 1) [[likely]] {
      if (position > narrow_.size()) {
        narrow_.resize(position);
      }
      const auto* bytes = static_cast<const char*>(added.data);
      position == narrow_.size() ? narrow_.append(bytes, added.length)
                                 : narrow_.replace(position, added.length, bytes, added.length);
      return;
    }
    widen();
    wide_.resize(std::max(wide_.size(), position + added.length));
    added.visit([&](const auto* first) { std::copy_n(first, added.length, &wide_[position]); });
  }

  void truncate(size_t length) {
    const auto cut = [&](auto& text) {
      text.resize(std::min(length, text.size()));
      if (text.size() < text.capacity() / 4) {
        text.shrink_to_fit();
      }
    };
    cut(narrow_);
    cut(wide_);
  }

  void clear() {
    std::string().swap(narrow_);
    std::u32string().swap(wide_);
    is_wide_ = false;
  }

 private:
  void widen() {
    if (!is_wide_) {
      const auto* first = reinterpret_cast<const uint8_t*>(narrow_.data());
      wide_.assign(first, first + narrow_.size());
      std::string().swap(narrow_);
      is_wide_ = true;
    }
  }

  std::string narrow_;
  std::u32string wide_;
  bool is_wide_ = false;
};

struct StringStream : TextStream {
  Text text;
  size_t position = 0;  // may lie past the end
  Newline newline = Newline::kLineFeed;
  NewlineFilter filter;
  bool is_initialized = false;
  bool is_closed = false;

  Characters unread(size_t most) const {
    return text.characters().slice(std::min(position, text.length()), most);
  }
};

Status require_initialized(Thread& thread, const StringStream& self) {
  return self.is_initialized ? Ok
                             : raise(thread, ValueError, "I/O operation on uninitialized object");
}

Status require_open(Thread& thread, const StringStream& self) {
  return self.is_closed ? raise_closed(thread, "I/O operation on closed file")
                        : require_initialized(thread, self);
}

// Newlines are translated on the way in, so reading only has to find them.
Result<size_t> write(Thread& thread, StringStream& self, Value given) {
  if (!given.is_str()) {
    return raise(thread, TypeError, "string argument expected, got '{!t}'", given);
  }
  KR_TRY(require_open(thread, self));
  const Ref text =
      KR_TRY(is_universal(self.newline) ? self.filter.apply(thread, given, true)
                                        : translate_for_writing(thread, given, self.newline));
  const Characters added = Characters::of(text);
  if (self.position + added.length > INT64_MAX) {
    return raise(thread, OverflowError, "new position too large");
  }
  if (added.length != 0) {
    self.text.overwrite(self.position, added);
    self.position += added.length;
  }
  return text == given ? added.length : str_characters(given).length;
}

Status initialize(Thread& thread, StringStream& self, Value initial, Value given_newline) {
  const Value newline = given_newline.or_else("\n"_name);
  if (!newline.is_none() && !newline.is_str()) {
    return raise(thread, TypeError, "newline must be str or None, not {!t}", newline);
  }
  const Newline mode = KR_TRY(to_newline(thread, newline));
  if (!initial.is_absent_or_none() && !initial.is_str()) {
    return raise(thread, TypeError, "initial_value must be str or None, not {!t}", initial);
  }
  self.newline = mode;
  self.filter = {mode == Newline::kTranslated};
  self.text.clear();
  self.position = 0;
  self.is_initialized = true;
  self.is_closed = false;
  if (initial.is_str()) {
    KR_TRY(write(thread, self, initial));
    self.position = 0;
  }
  return Ok;
}

Ref read(Thread& thread, StringStream& self, Limit limit) {
  KR_TRY(require_open(thread, self));
  const Characters text = self.unread(limit.most());
  self.position += text.length;
  return str_from_characters(thread, text);
}

Ref read_line(Thread& thread, StringStream& self, Limit limit) {
  const auto length = static_cast<int64_t>(find_line_end(self.unread(limit.most()), self.newline));
  return read(thread, self, length == 0 ? limit : Limit{length});
}

Ref next_line(Thread& thread, StringStream& self) {
  KR_TRY(require_open(thread, self));
  Ref line = KR_TRY(Value(*self.type) == native_type<StringStream>
                        ? read_line(thread, self, {})
                        : call_method(thread, "readline"_name, {self}));
  if (!line.is_str()) {
    return raise(thread, OSError, "readline() should have returned a str object, not '{!t}'", line);
  }
  return str_characters(line).length == 0 ? Ref(Absent) : line;
}

Result<size_t> seek(Thread& thread, StringStream& self, int64_t offset, std::optional<int> given) {
  KR_TRY(require_open(thread, self));
  const int whence = given.value_or(SEEK_SET);
  if (whence < SEEK_SET || whence > SEEK_END) {
    return raise(thread, ValueError, "Invalid whence ({}, should be 0, 1 or 2)", whence);
  }
  if (whence == SEEK_SET && offset < 0) {
    return raise(thread, ValueError, "Negative seek position {}", offset);
  }
  if (whence != SEEK_SET && offset != 0) {
    return raise(thread, OSError, "Can't do nonzero cur-relative seeks");
  }
  const size_t origins[] = {0, self.position, self.text.length()};
  return self.position = origins[whence] + offset;
}

Result<size_t> truncate(Thread& thread, StringStream& self, Value given) {
  const int64_t size = given.is_absent_or_none() ? static_cast<int64_t>(self.position)
                                                 : KR_TRY(to_int64(thread, given));
  KR_TRY(require_open(thread, self));
  if (size < 0) {
    return raise(thread, ValueError, "Negative size value {}", size);
  }
  self.text.truncate(size);
  return size;
}

Ref contents(Thread& thread, StringStream& self) {
  KR_TRY(require_open(thread, self));
  return str_from_characters(thread, self.text.characters());
}

Ref save(Thread& thread, StringStream& self) {
  const Ref text = KR_TRY(contents(thread, self));
  const Ref newline = KR_TRY(from_newline(thread, self.newline));
  const Ref position = KR_TRY(make_unsigned(thread, self.position));
  return make_tuple(thread, {text, newline, position, KR_TRY(save_attributes(thread, self))});
}

Status restore(Thread& thread, StringStream& self, Value state) {
  KR_TRY(self.is_closed ? require_open(thread, self) : Ok);
  if (!state.is_tuple() || tuple_items(state).size() < 4) {
    return raise(thread, TypeError, "{!t}.__setstate__ argument should be 4-tuple, got {!t}",
                 Value(self), state);
  }
  const Items parts = tuple_items(state);
  KR_TRY(initialize(thread, self, parts[0], parts[1]));
  if (parts[0].is_str()) {  // it was translated when it was written, and must not be again
    self.text.clear();
    self.text.overwrite(0, Characters::of(parts[0]));
  }
  if (!parts[2].is_int()) {
    return raise(thread, TypeError, "third item of state must be an integer, got {!t}", parts[2]);
  }
  const int64_t position = KR_TRY(to_int64(thread, parts[2]));
  if (position < 0) {
    return raise(thread, ValueError, "position value cannot be negative");
  }
  self.position = position;
  return restore_attributes(thread, self, parts[3], "fourth");
}

template <bool kAnswer>
Result<bool> answer(Thread& thread, StringStream& self) {
  KR_TRY(require_open(thread, self));
  return kAnswer;
}

void define_transfers(const TypeBuilder& type) {
  type.method("read(self, size=-1, /)", "Read size characters, or to the end.", named<read>);
  type.method("readline(self, size=-1, /)", "Read a line, or at most size characters of it.",
              named<read_line>);
  type.special("__next__(self, /)", named<next_line>);
  type.method("write(self, s, /)", "Write a str, and return its length.", named<write>);
  type.method("getvalue(self, /)", "All the text, whatever the position.", named<contents>);
  type.method("seek(self, pos, whence=0, /)", "Move the position, and return the new one.",
              named<seek>);
  type.method("tell(self, /)", "The position.",
              [](Thread& thread, StringStream& self) { return seek(thread, self, 0, SEEK_CUR); });
  type.method("truncate(self, pos=None, /)", "Drop the text from pos, or from here, on.",
              named<truncate>);
}

}  // namespace

void define_string_stream(const ModuleBuilder& module) {
  const TypeBuilder type =
      define_stream<StringStream, TextStream>(module, "_io.StringIO",
                                              "StringIO(initial_value='', newline='\\n'): a text "
                                              "stream in memory.\n\nnewline is as for open().");
  type.special("__init__(self, /, initial_value='', newline='\\n')", named<initialize>);
  type.special("__getstate__(self, /)", named<save>);
  type.special("__setstate__(self, state, /)", named<restore>);
  define_transfers(type);
  type.method("readable(self, /)", "True.", named<answer<true>>);
  type.method("writable(self, /)", "True.", named<answer<true>>);
  type.method("seekable(self, /)", "True.", named<answer<true>>);
  type.method("close(self, /)", "Drop the text, and close the stream.", [](StringStream& self) {
    self.is_closed = true;
    self.text.clear();
  });
  type.property("line_buffering", "False.", named<answer<false>>);
  type.property("closed", "Whether the stream is closed.",
                [](Thread& thread, StringStream& self) -> Result<bool> {
                  KR_TRY(require_initialized(thread, self));
                  return self.is_closed;
                });
  type.property("newlines", "The kinds of line ending written so far.",
                [](Thread& thread, StringStream& self) -> Ref {
                  KR_TRY(require_open(thread, self));
                  return self.filter.describe_seen(thread);
                });
}

}  // namespace krait::io
