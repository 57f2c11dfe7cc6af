// The built-in exception classes that have members of their own. Each function fills in one, before
// its subclasses are made.
#pragma once

#include "model.h"

namespace krait {

void define_base_exception(const TypeBuilder& type);
void define_exception_group(const TypeBuilder& type);
void define_system_exit(const TypeBuilder& type);
void define_stop_iteration(const TypeBuilder& type);
void define_key_error(const TypeBuilder& type);
void define_name_error(const TypeBuilder& type);
void define_attribute_error(const TypeBuilder& type);
void define_import_error(const TypeBuilder& type);
void define_os_error(const TypeBuilder& type);
void define_syntax_error(const TypeBuilder& type);
void define_unicode_encode_error(const TypeBuilder& type);
void define_unicode_decode_error(const TypeBuilder& type);
void define_unicode_translate_error(const TypeBuilder& type);

// Makes the MemoryError that is raised when no other can be made.
void reserve_memory_error(Thread& thread);

}  // namespace krait
