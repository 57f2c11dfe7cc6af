#include "tiers/profile.h"

#include <krait/conveniences.h>
#include <layouts/shortcuts.h>

#include "settings.h"
#include "tiers/version.h"
#include "x64/routines.h"

namespace krait::jit {

// Any name would do, since its watchers also hear when the dict dies.
void WeakDict::point_to(Value mapping) {
  if (is_plain_namespace(mapping)) {
    dict_ = &mapping.as<Dict>();
    watch_name(*dict_, "<alive>"_name, *this);
  }
}

Profile::Profile(Code& code)
    : KrCodeExtra{code.extras, &backend,
                  [](KrCodeExtra* extra) { delete static_cast<Profile*>(extra); }},
      code(code),
      call_target(routines.not_compiled) {
  code.extras = this;
  join(first_profile);
}

Profile::~Profile() {
  leave();
  evict();
}

// After the yield of a `yield from` come a RESUME and a jump back to the SEND, which precedes it.
EntryPoint& Profile::entry_after(const Instruction& suspension) {
  EntryPoint& entry = entry_at(suspension.next());
  const Instruction resume = decode_instruction(code.bytecode, entry.position);
  if (suspension.opcode != KR_YIELD_VALUE || resume.opcode != KR_RESUME) {
    return entry;
  }
  const Instruction jump = decode_instruction(code.bytecode, resume.next());
  if (jump.opcode != KR_JUMP_BACKWARD_NO_INTERRUPT) {
    return entry;
  }
  const Instruction send = decode_instruction(code.bytecode, jump.target());
  if (send.opcode == KR_SEND && send.position == jump.target() &&
      send.next() == suspension.position) {
    entry.send_position = send.position;
  }
  return entry;
}

EntryPoint& Profile::entry_at(uint32_t position) {
  return entries.try_emplace(position, EntryPoint{this, position, settings.patience()})
      .first->second;
}

Trouble Profile::trouble_at(uint32_t position) const {
  const auto found = troubles.find(position);
  return found != troubles.end() ? found->second : Trouble();
}

void Profile::evict() {
  notify_watchers(dependents);
  for (const auto& version : versions) {
    version->discard();
  }
}

void Profile::publish(const EntryPoint& entry) {
  if (entry.position != 0) {
    return;
  }
  call_target = entry.address != nullptr ? entry.address : routines.not_compiled;
  if (entry.address != nullptr || code.entrance.owner == &backend) {
    code.entrance = {&backend, const_cast<void*>(entry.address)};
  }
}

Profile& ensure_profile(Code& code) {
  Profile* const known = find_profile(code);
  return known != nullptr ? *known : *new Profile(code);
}

}  // namespace krait::jit
