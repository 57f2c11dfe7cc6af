#include "machine/observer.h"

#include "machine/hand_over.h"

namespace krait::quicken {

void update_observing(Translation& translation) {
  Observing wanted = Observing::kNothing;
  if (translation.code->wants_feedback()) {
    wanted = Observing::kOperands;
  } else if (translation.loan.turns_left != 0) {
    wanted = has_standing_loan(translation) ? Observing::kTurnsAndCalls : Observing::kTurns;
  }
  if (std::exchange(translation.observing, wanted) != wanted) {
    refresh_handlers(translation);
  }
}

Handler observe(Machine& machine) {
  Translation& translation = machine.translation();
  const Site& site = translation.site_of(*machine.ip);
  Code& code = machine.code();
  if (site.is_back_edge || counts_calls(translation, site)) {
    code.add_heat();
    if (translation.observing == Observing::kTurnsAndCalls && code.heat >= code.lent_until) {
      close_to_calls(code);
      translation.loan.turns_left = 1;
    }
  }
  if (site.is_back_edge) {
    // The count is the code's, so it stays at one for any other frames that are under way.
    if (translation.loan.turns_left == 1) {
      return_loan(machine);
      return machine.ip->handler;
    }
    translation.loan.turns_left -= translation.loan.turns_left != 0 ? 1 : 0;
  }
  if (site.has_feedback && code.wants_feedback()) {
    record_feedback(*machine.thread, code, {site.opcode, site.argument, machine.ip->position},
                    portable_operands(machine));
  }
  update_observing(translation);
  return handler_of(*machine.ip, site);
}

}  // namespace krait::quicken
