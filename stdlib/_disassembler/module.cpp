// Machine code as text, for `krait.disassemble`.
#include <Zydis/Zydis.h>
#include <krait/module.h>

namespace krait {
namespace {

Ref disassemble(Thread& thread, Buffer code, int64_t address) {
  Ref lines = KR_TRY(make_list(thread, {}));
  std::string_view rest = code.bytes();
  while (!rest.empty()) {
    ZydisDisassembledInstruction found;
    if (!ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, address, rest.data(),
                                            rest.size(), &found))) {
      return raise(thread, ValueError, "no x86-64 instruction starts at {}", address);
    }
    const Ref text = KR_TRY(make_str(thread, found.text));
    KR_TRY(list_append(thread, lines,
                       KR_TRY(make_tuple(thread, {KR_TRY(make_int(thread, address)), text}))));
    rest.remove_prefix(found.info.length);
    address = static_cast<int64_t>(static_cast<uint64_t>(address) + found.info.length);
  }
  return lines;
}

}  // namespace

KRAIT_MODULE(_disassembler, module) {
  module.function("disassemble(code, address, /)",
                  "Return (address, text) for each x86-64 instruction in the bytes.",
                  named<disassemble>);
}

}  // namespace krait
