krait_link_optional(_disassembler Zydis libzydis-dev HEADER Zydis/Zydis.h)
