#include "machine/observer.h"

#include "machine/hand_over.h"

namespace krait::quicken {

void update_observing(Translation& translation) {
  Observing wanted = translation.loan.turns_left != 0 ? Observing::kTurns : Observing::kNothing;
  if (translation.code->wants_feedback()) {
    wanted = Observing::kOperands;
  }
  if (std::exchange(translation.observing, wanted) != wanted) {
    refresh_handlers(translation);
  }
}

Handler observe(Machine& machine) {
  Translation& translation = machine.translation();
  const Site& site = machine.site();
  if (site.is_back_edge) {
    machine.code().add_heat();
    // The count is the code's, so it stays at one for any other frames that are under way.
    if (translation.loan.turns_left == 1) {
      return_loan(machine);
      return machine.ip->handler;
    }
    translation.loan.turns_left -= translation.loan.turns_left != 0 ? 1 : 0;
  }
  if (site.has_feedback && machine.code().wants_feedback()) {
    record_feedback(*machine.thread, machine.code(),
                    {site.opcode, site.argument, machine.ip->position}, portable_operands(machine));
  }
  update_observing(translation);
  return handler_of(*machine.ip, site);
}

}  // namespace krait::quicken
