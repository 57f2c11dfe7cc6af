// The module `_curses_panel`: windows that lie on top of each other.
#include <krait/exception_class.h>

#include "../support/curses_window.h"
#include "../support/imported_type.h"
// It includes curses.h, whose options are set above.
#include <panel.h>

namespace krait::curses {
namespace {

// The library's pointer for its user leads back to this.
struct Panel : Object {
  PANEL* handle = nullptr;
  Ref window;
  Ref attachment;

  ~Panel() {
    if (handle != nullptr) {
      del_panel(handle);
    }
  }

  void traverse(Visitor& visit) { visit(attachment); }
};

Ref object_of(const PANEL* handle) {
  return handle != nullptr ? Ref(*static_cast<const Panel*>(panel_userptr(handle))) : Ref(None);
}

// curses would draw a pad outside the screen's memory.
Status check_not_pad(Thread& thread, const Window& window) {
  return is_pad(window.handle) ? raise(thread, error, "a panel cannot show a pad") : Ok;
}

Ref make_panel(Thread& thread, Window& window) {
  KR_TRY(check_not_pad(thread, window));
  RefTo<Panel> self = KR_TRY(create<Panel>(thread));
  self->window = window;
  self->handle = new_panel(window.handle);
  if (self->handle == nullptr) {
    return raise(thread, error, "curses function returned NULL");
  }
  set_panel_userptr(self->handle, &*self);
  return self;
}

template <int (*Change)(PANEL*)>
Status restack(Thread& thread, Panel& self) {
  return check_call(thread, Change(self.handle), "panel");
}

// The neighbour of no panel is the one at the far end.
template <PANEL* (*Neighbour)(const PANEL*)>
Ref outermost(Thread& thread) {
  KR_TRY(check_screen(thread));
  return object_of(Neighbour(nullptr));
}

Status replace_window(Thread& thread, Panel& self, Window& window) {
  KR_TRY(check_not_pad(thread, window));
  KR_TRY(check_call(thread, replace_panel(self.handle, window.handle), "replace_panel"));
  self.window = window;
  return Ok;
}

void define_panel(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Panel>("_curses_panel.panel", "A window with a depth.");
  type.method("above(self, /)", "Return the panel above, or None.",
              [](Panel& self) { return object_of(panel_above(self.handle)); });
  type.method("below(self, /)", "Return the panel below, or None.",
              [](Panel& self) { return object_of(panel_below(self.handle)); });
  type.method("top(self, /)", "Put it above all others.", named<restack<top_panel>>);
  type.method("bottom(self, /)", "Put it below all others.", named<restack<bottom_panel>>);
  type.method("hide(self, /)", "Take it off the screen.", named<restack<hide_panel>>);
  type.method("show(self, /)", "Put it back, on top.", named<restack<show_panel>>);
  type.method("hidden(self, /)", "Is it off the screen?",
              [](Panel& self) { return panel_hidden(self.handle) != 0; });
  type.method("move(self, y, x, /)", "Move it on the screen.",
              [](Thread& thread, Panel& self, int y, int x) {
                return check_call(thread, move_panel(self.handle, y, x), "move");
              });
  type.method("window(self, /)", "Return its window.", [](Panel& self) { return self.window; });
  type.method("replace(self, win, /)", "Give it another window.", named<replace_window>);
  type.method("set_userptr(self, obj, /)", "Attach any object.",
              [](Panel& self, Value object) { self.attachment = object; });
  type.method("userptr(self, /)", "Return that object.", [](Thread& thread, Panel& self) -> Ref {
    return self.attachment ? self.attachment : raise(thread, error, "no userptr set");
  });
}

}  // namespace
}  // namespace krait::curses

KRAIT_MODULE(_curses_panel, module) {
  using namespace krait;
  using namespace krait::curses;
  if (!import_native_type<Window>(module.thread(), "_curses", "_curses.window").ok()) {
    return;
  }
  define_exception_class(module, error, "_curses_panel.error", "A call for a panel has failed.",
                         {builtin_exception(Exception)});
  define_panel(module);
  module.function("new_panel(win, /)", "Return a panel for the window, on top.", named<make_panel>);
  module.function("top_panel()", "Return the topmost panel, or None.",
                  named<outermost<panel_below>>);
  module.function("bottom_panel()", "Return the lowest panel, or None.",
                  named<outermost<panel_above>>);
  module.function("update_panels()", "Prepare all panels for doupdate.",
                  [](Thread& thread) -> Status {
                    KR_TRY(check_screen(thread));
                    update_panels();
                    return Ok;
                  });
  module.attribute("version", "1.0");  // of CPython's module
  module.attribute("__version__", "1.0");
}
