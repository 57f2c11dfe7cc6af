// The module `grp`: the database of groups.
#include <grp.h>
#include <krait/extension.h>

#include "../support/accounts.h"

namespace krait::accounts {
namespace {

Value entry_type;

Ref describe(Thread& thread, const group& entry) {
  return make_struct_sequence(
      thread, entry_type,
      {KR_TRY(text_field(thread, entry.gr_name)), KR_TRY(text_field(thread, entry.gr_passwd)),
       id_field(entry.gr_gid), KR_TRY(list_of_names(thread, entry.gr_mem))});
}

Ref find_by_id(Thread& thread, Value given) {
  NameServiceEntry<group> storage;
  const group* entry = storage.find(thread, getgrgid_r, KR_TRY(to_id(thread, given)));
  return entry ? describe(thread, *entry)
               : raise(thread, KeyError, "getgrgid(): gid not found: {}", given);
}

Ref find_by_name(Thread& thread, Value given) {
  const SystemText name = KR_TRY(to_name(thread, "getgrnam", given));
  NameServiceEntry<group> storage;
  const group* entry = storage.find(thread, getgrnam_r, name.text);
  return entry ? describe(thread, *entry)
               : raise(thread, KeyError, "getgrnam(): name not found: {!r}", given);
}

}  // namespace
}  // namespace krait::accounts

KRAIT_EXTENSION(grp, module) {
  using namespace krait;
  using namespace krait::accounts;
  module.doc("The database of groups.");
  const Value fields[] = {"gr_name"_name, "gr_passwd"_name, "gr_gid"_name, "gr_mem"_name};
  entry_type = make_struct_sequence_type(*current_thread(), "grp.struct_group", "A group.",
                                         {fields, std::size(fields)}, std::size(fields));
  module.constant("struct_group", entry_type);
  module.def<"getgrgid(id)">(find_by_id, "The group with this number.");
  module.def<"getgrnam(name)">(find_by_name, "The group with this name.");
  module.def<"getgrall()">(list_entries<group, setgrent, getgrent_r, endgrent, describe>,
                           "A list of all groups.");
}
