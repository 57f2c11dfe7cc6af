import dis
import opcode

for name, argument in ("CALL_KW", 2), ("BUILD_SLICE", 3), ("UNPACK_EX", 0x201), ("RETURN_VALUE", 0):
    print(name, dis.stack_effect(opcode.opmap[name], argument))
print([dis.stack_effect(opcode.opmap["SETUP_CLEANUP"], jump=jump) for jump in (True, False, None)])
for numbers in opcode.hasjump, opcode.hasfree, opcode.hasexc:
    print(*(opcode.opname[number] for number in numbers))
print(len(opcode.hasarg), len(opcode.hasname), len(opcode.haslocal))
print([each.argrepr for each in dis.get_instructions("a //= +b[c]")])
try:
    dis.stack_effect(1000)
except ValueError as error:
    print(error)
