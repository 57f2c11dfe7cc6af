// The module `pwd`: the database of users.
#include <krait/extension.h>
#include <pwd.h>

#include "../support/accounts.h"

namespace krait::accounts {
namespace {

Value entry_type;

Ref describe(Thread& thread, const passwd& user) {
  return make_struct_sequence(
      thread, entry_type,
      {KR_TRY(text_field(thread, user.pw_name)), KR_TRY(text_field(thread, user.pw_passwd)),
       id_field(user.pw_uid), id_field(user.pw_gid), KR_TRY(text_field(thread, user.pw_gecos)),
       KR_TRY(text_field(thread, user.pw_dir)), KR_TRY(text_field(thread, user.pw_shell))});
}

Ref find_by_id(Thread& thread, Value given) {
  Result<id_t> id = to_id(thread, given);
  KR_TRY(Status(id.ok() || catch_exception(thread, OverflowError)));
  NameServiceEntry<passwd> storage;
  const passwd* user = id.ok() ? storage.find(thread, getpwuid_r, id.value()) : nullptr;
  return user ? describe(thread, *user)
              : raise(thread, KeyError, "getpwuid(): uid not found: {}", given);
}

Ref find_by_name(Thread& thread, Value given) {
  const SystemText name = KR_TRY(to_name(thread, "getpwnam", given));
  NameServiceEntry<passwd> storage;
  const passwd* user = storage.find(thread, getpwnam_r, name.text);
  return user ? describe(thread, *user)
              : raise(thread, KeyError, "getpwnam(): name not found: {!r}", given);
}

}  // namespace
}  // namespace krait::accounts

KRAIT_EXTENSION(pwd, module) {
  using namespace krait;
  using namespace krait::accounts;
  module.doc("The database of users.");
  const Value fields[] = {"pw_name"_name,  "pw_passwd"_name, "pw_uid"_name,  "pw_gid"_name,
                          "pw_gecos"_name, "pw_dir"_name,    "pw_shell"_name};
  entry_type = make_struct_sequence_type(*current_thread(), "pwd.struct_passwd", "A user.",
                                         {fields, std::size(fields)}, std::size(fields));
  module.constant("struct_passwd", entry_type);
  module.def<"getpwuid(uidobj, /)">(find_by_id, "The user with this number.");
  module.def<"getpwnam(name, /)">(find_by_name, "The user with this name.");
  module.def<"getpwall()">(list_entries<passwd, setpwent, getpwent_r, endpwent, describe>,
                           "A list of all users.");
}
