// The module `grp`: the database of groups.
#include <grp.h>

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

KRAIT_MODULE(grp, module) {
  using namespace krait;
  using namespace krait::accounts;
  const Value fields[] = {"gr_name"_name, "gr_passwd"_name, "gr_gid"_name, "gr_mem"_name};
  if (!entry_type) {
    entry_type = make_struct_sequence_type(module.thread(), "grp.struct_group", "A group.",
                                           {fields, std::size(fields)}, std::size(fields));
  }
  module.attribute("__doc__", "The database of groups.");
  module.attribute("struct_group", entry_type);
  module.function("getgrgid(id)", "The group with this number.", named<find_by_id>);
  module.function("getgrnam(name)", "The group with this name.", named<find_by_name>);
  module.function("getgrall()", "A list of all groups.",
                  named<list_entries<group, setgrent, getgrent_r, endgrent, describe>>);
}
