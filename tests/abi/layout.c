/* The sizes and offsets that built plugins rely on. A size may grow where docs/abi.md allows it,
 * and nothing else here may change. Of a long table, the ends stand for all of it: tools/check_abi
 * compares the rest, and the tree's structs, with sdk/abi_baseline.xml. */
#include <krait/abi/ast.h>
#include <krait/abi/backend.h>
#include <krait/abi/bytecode.h>
#include <krait/abi/codegen.h>
#include <krait/abi/compilation.h>
#include <krait/abi/core.h>
#include <krait/abi/frame.h>
#include <krait/abi/launch.h>
#include <krait/abi/native.h>
#include <krait/abi/parser.h>
#include <krait/abi/plugin.h>
#include <krait/abi/services.h>
#include <krait/abi/symtable.h>
#include <krait/abi/unicode.h>
#include <krait/abi/value.h>

#define SIZE(type, bytes) _Static_assert(sizeof(type) == (bytes), "the size of " #type)
#define AT(type, member, offset) \
  _Static_assert(offsetof(type, member) == (offset), #type "." #member)

_Static_assert(KR_ABI_VERSION == 1, "the version");
_Static_assert(KR_FLOAT_BIAS == 0x2800000000000000, "the encoding of floats");
_Static_assert(KR_NULL_BITS == 0x00 && KR_NONE_BITS == 0x04 && KR_FALSE_BITS == 0x0c &&
                   KR_TRUE_BITS == 0x14 && KR_ABSENT_BITS == 0x1c &&
                   KR_NOT_IMPLEMENTED_BITS == 0x24 && KR_ELLIPSIS_BITS == 0x2c,
               "the fixed immediates");
_Static_assert(KR_MOST_PARAMETERS >= 16 && KR_UNICODE_NAME_CAPACITY == 128, "the limits");

SIZE(KrEvent, 16);
AT(KrEvent, value, 0);
AT(KrEvent, kind, 8);

SIZE(KrBackend, 72);
AT(KrBackend, service, 0);
AT(KrBackend, name, 16);
AT(KrBackend, start, 24);
AT(KrBackend, run, 32);
AT(KrBackend, reconsider, 40);
AT(KrBackend, statistics, 48);
AT(KrBackend, describe, 56);
AT(KrBackend, before_variable_write, 64);

SIZE(KrFallbackService, 24);
AT(KrFallbackService, service, 0);
AT(KrFallbackService, backend, 16);

SIZE(KrInterpreterService, 40);
AT(KrInterpreterService, service, 0);
AT(KrInterpreterService, start, 16);
AT(KrInterpreterService, run, 24);
AT(KrInterpreterService, reconsider, 32);

SIZE(KrCodeDescription, 184);
AT(KrCodeDescription, size, 0);
AT(KrCodeDescription, flags, 4);
AT(KrCodeDescription, argument_count, 8);
AT(KrCodeDescription, positional_only_count, 12);
AT(KrCodeDescription, keyword_only_count, 16);
AT(KrCodeDescription, variable_kinds, 168);
AT(KrCodeDescription, variable_count, 176);

SIZE(KrCodegenService, 32);
AT(KrCodegenService, service, 0);
AT(KrCodegenService, generate, 16);
AT(KrCodegenService, optimize, 24);

SIZE(KrText, 16);
AT(KrText, data, 0);
AT(KrText, size, 8);

SIZE(KrSpan, 16);
AT(KrSpan, line, 0);
AT(KrSpan, column, 4);
AT(KrSpan, end_line, 8);
AT(KrSpan, end_column, 12);

SIZE(KrCompileOptions, 40);
AT(KrCompileOptions, size, 0);
AT(KrCompileOptions, mode, 4);
AT(KrCompileOptions, flags, 8);
AT(KrCompileOptions, optimize, 12);
AT(KrCompileOptions, filename, 16);
AT(KrCompileOptions, feature_version, 32);

SIZE(KrCompileHost, 248);
AT(KrCompileHost, size, 0);
AT(KrCompileHost, allocate, 8);
AT(KrCompileHost, stack_limit, 16);
AT(KrCompileHost, fail, 24);
AT(KrCompileHost, warn, 32);
AT(KrCompileHost, equal, 224);
AT(KrCompileHost, last_block, 232);

SIZE(KrCodeExtra, 24);
AT(KrCodeExtra, next, 0);
AT(KrCodeExtra, owner, 8);
AT(KrCodeExtra, destroy, 16);

SIZE(KrCode, 104);
AT(KrCode, header, 0);
AT(KrCode, extras, 16);
AT(KrCode, bytecode, 24);
AT(KrCode, exception_table, 32);
AT(KrCode, constants, 40);
AT(KrCode, names, 48);
AT(KrCode, variable_names, 56);
AT(KrCode, variable_kinds, 64);
AT(KrCode, unit_count, 72);
AT(KrCode, exception_table_size, 76);
AT(KrCode, flags, 80);
AT(KrCode, argument_count, 84);
AT(KrCode, positional_only_count, 88);
AT(KrCode, keyword_only_count, 92);
AT(KrCode, variable_count, 96);
AT(KrCode, stack_size, 100);

SIZE(KrCell, 24);
AT(KrCell, header, 0);
AT(KrCell, value, 16);

SIZE(KrMethod, 32);
AT(KrMethod, header, 0);
AT(KrMethod, function, 16);
AT(KrMethod, self, 24);

SIZE(KrFrame, 80);
AT(KrFrame, caller, 0);
AT(KrFrame, backend, 8);
AT(KrFrame, backend_state, 16);
AT(KrFrame, function, 24);
AT(KrFrame, code, 32);
AT(KrFrame, globals, 40);
AT(KrFrame, locals, 48);
AT(KrFrame, object, 56);
AT(KrFrame, position, 64);
AT(KrFrame, stack_depth, 68);
AT(KrFrame, flags, 72);
AT(KrFrame, backend_word, 76);
AT(KrFrame, slots, 80);

SIZE(KrHandledException, 16);
AT(KrHandledException, exception, 0);
AT(KrHandledException, outer, 8);

SIZE(KrThread, 56);
AT(KrThread, exception, 0);
AT(KrThread, frame, 8);
AT(KrThread, handled, 16);
AT(KrThread, stack_limit, 24);
AT(KrThread, interrupts, 32);
AT(KrThread, is_traced, 36);
AT(KrThread, trace_epoch, 40);
AT(KrThread, unfinished_writes, 48);

SIZE(KrStringList, 16);
AT(KrStringList, items, 0);
AT(KrStringList, count, 8);

SIZE(KrLaunch, 136);
AT(KrLaunch, size, 0);
AT(KrLaunch, kind, 4);
AT(KrLaunch, program, 8);
AT(KrLaunch, arguments, 16);
AT(KrLaunch, original_arguments, 32);
AT(KrLaunch, executable, 48);
AT(KrLaunch, backend, 56);
AT(KrLaunch, module_folders, 64);
AT(KrLaunch, x_options, 80);
AT(KrLaunch, stats, 96);
AT(KrLaunch, prefix, 104);
AT(KrLaunch, flags, 112);
AT(KrLaunch, warn_options, 120);

SIZE(KrLaunchService, 40);
AT(KrLaunchService, service, 0);
AT(KrLaunchService, run, 16);
AT(KrLaunchService, start, 24);
AT(KrLaunchService, finish, 32);

SIZE(KrBoolResult, 2);
AT(KrBoolResult, value, 0);
AT(KrBoolResult, ok, 1);

SIZE(KrIntResult, 16);
AT(KrIntResult, value, 0);
AT(KrIntResult, ok, 8);

SIZE(KrFloatResult, 16);
AT(KrFloatResult, value, 0);
AT(KrFloatResult, ok, 8);

SIZE(KrTextResult, 24);
AT(KrTextResult, value, 0);
AT(KrTextResult, ok, 16);

SIZE(KrItems, 16);
AT(KrItems, values, 0);
AT(KrItems, count, 8);

SIZE(KrArguments, 24);
AT(KrArguments, values, 0);
AT(KrArguments, count, 8);
AT(KrArguments, keywords, 16);

SIZE(KrCharacters, 24);
AT(KrCharacters, data, 0);
AT(KrCharacters, length, 8);
AT(KrCharacters, width, 16);

SIZE(KrLimbs, 24);
AT(KrLimbs, data, 0);
AT(KrLimbs, count, 8);
AT(KrLimbs, negative, 16);

SIZE(KrSliceBounds, 24);
AT(KrSliceBounds, start, 0);
AT(KrSliceBounds, stop, 8);
AT(KrSliceBounds, step, 16);

SIZE(KrBuffer, 48);
AT(KrBuffer, owner, 0);
AT(KrBuffer, data, 8);
AT(KrBuffer, size, 16);
AT(KrBuffer, item_size, 24);
AT(KrBuffer, format, 32);
AT(KrBuffer, writable, 40);

_Static_assert(KR_VIEW_WRITABLE == 0x1 && KR_VIEW_FORMAT == 0x4 && KR_VIEW_SHAPE == 0x8 &&
                   KR_VIEW_STRIDES == 0x18 && KR_VIEW_BY_ROWS == 0x38 &&
                   KR_VIEW_BY_COLUMNS == 0x58 && KR_VIEW_CONTIGUOUS == 0x98 &&
                   KR_VIEW_INDIRECT == 0x118 && KR_VIEW_ANY == 0x11c &&
                   KR_VIEW_GUARDED == 0x40000000 && KR_MOST_DIMENSIONS == 64,
               "the requests for a view");

SIZE(KrGuard, 8);
AT(KrGuard, access, 0);

SIZE(KrStrBuilder, 32);
AT(KrStrBuilder, data, 0);
AT(KrStrBuilder, length, 8);
AT(KrStrBuilder, capacity, 16);
AT(KrStrBuilder, width, 24);
AT(KrStrBuilder, has_grown, 28);
AT(KrStrBuilder, has_failed, 29);

SIZE(KrView, 88);
AT(KrView, size, 0);
AT(KrView, dimension_count, 4);
AT(KrView, owner, 8);
AT(KrView, data, 16);
AT(KrView, byte_count, 24);
AT(KrView, item_size, 32);
AT(KrView, format, 40);
AT(KrView, shape, 48);
AT(KrView, strides, 56);
AT(KrView, guard, 64);
AT(KrView, receipt, 72);
AT(KrView, writable, 80);

SIZE(KrPiece, 24);
AT(KrPiece, kind, 0);
AT(KrPiece, text, 8);

SIZE(KrFunctionSpec, 32);
AT(KrFunctionSpec, signature, 0);
AT(KrFunctionSpec, doc, 8);
AT(KrFunctionSpec, body, 16);
AT(KrFunctionSpec, role, 24);

SIZE(KrVisitor, 8);
AT(KrVisitor, visit, 0);

SIZE(KrClosure, 8);
AT(KrClosure, data, 0);

SIZE(KrClosureSpec, 64);
AT(KrClosureSpec, size, 0);
AT(KrClosureSpec, role, 4);
AT(KrClosureSpec, signature, 8);
AT(KrClosureSpec, doc, 16);
AT(KrClosureSpec, body, 24);
AT(KrClosureSpec, data, 32);
AT(KrClosureSpec, traverse, 40);
AT(KrClosureSpec, destroy, 48);
AT(KrClosureSpec, list_overloads, 56);

SIZE(KrTypeSpec, 112);
AT(KrTypeSpec, size, 0);
AT(KrTypeSpec, traits, 4);
AT(KrTypeSpec, name, 8);
AT(KrTypeSpec, doc, 16);
AT(KrTypeSpec, base, 24);
AT(KrTypeSpec, data_size, 32);
AT(KrTypeSpec, traverse, 40);
AT(KrTypeSpec, destroy, 48);
AT(KrTypeSpec, lend_buffer, 56);
AT(KrTypeSpec, return_buffer, 64);
AT(KrTypeSpec, lend_view, 72);
AT(KrTypeSpec, return_view, 80);
AT(KrTypeSpec, bases, 88);
AT(KrTypeSpec, metaclass, 96);
AT(KrTypeSpec, clear, 104);

SIZE(KrModuleService, 24);
AT(KrModuleService, service, 0);
AT(KrModuleService, initialize, 16);

SIZE(KrToken, 20);
AT(KrToken, kind, 0);
AT(KrToken, span, 4);

SIZE(KrLineReader, 8);
AT(KrLineReader, read_line, 0);

SIZE(KrParserService, 48);
AT(KrParserService, service, 0);
AT(KrParserService, parse, 16);
AT(KrParserService, open_tokens, 24);
AT(KrParserService, next_token, 32);
AT(KrParserService, close_tokens, 40);

SIZE(KrService, 16);
AT(KrService, id, 0);
AT(KrService, revision, 8);
AT(KrService, size, 12);

SIZE(KrRequirement, 32);
AT(KrRequirement, service, 0);
AT(KrRequirement, default_provider, 16);
AT(KrRequirement, table, 24);

SIZE(KrHost, 64);
AT(KrHost, size, 0);
AT(KrHost, log, 8);
AT(KrHost, load, 16);
AT(KrHost, find_service, 24);
AT(KrHost, last_error, 32);
AT(KrHost, provider_of, 40);
AT(KrHost, list_files, 48);
AT(KrHost, list_loaded, 56);

SIZE(KrPlugin, 72);
AT(KrPlugin, abi_version, 0);
AT(KrPlugin, size, 4);
AT(KrPlugin, name, 8);
AT(KrPlugin, version, 16);
AT(KrPlugin, layout_id, 24);
AT(KrPlugin, provided, 32);
AT(KrPlugin, provided_count, 40);
AT(KrPlugin, required, 48);
AT(KrPlugin, required_count, 56);
AT(KrPlugin, connect, 64);

SIZE(KrObjectsService, 824);
AT(KrObjectsService, builtin_exception, 16);
AT(KrObjectsService, make_generic_alias, 704);
AT(KrObjectsService, acquire_view, 712);
AT(KrObjectsService, release_view, 720);
AT(KrObjectsService, resize_bytes, 728);
AT(KrObjectsService, grow_str_builder, 736);
AT(KrObjectsService, note_reference_memory, 776);

SIZE(KrExecutionService, 216);
AT(KrExecutionService, push_frame, 16);
AT(KrExecutionService, make_template, 200);
AT(KrExecutionService, add_strs, 208);

SIZE(KrRuntimeService, 224);
AT(KrRuntimeService, service, 0);
AT(KrRuntimeService, run_frame, 16);
AT(KrRuntimeService, handle_interrupts, 24);
AT(KrRuntimeService, release_gil, 32);
AT(KrRuntimeService, acquire_gil, 40);
AT(KrRuntimeService, import_module, 48);
AT(KrRuntimeService, sys_attribute, 56);
AT(KrRuntimeService, warn, 64);
AT(KrRuntimeService, report_unraisable, 72);
AT(KrRuntimeService, trace, 80);
AT(KrRuntimeService, load_backend, 88);
AT(KrRuntimeService, use_backend, 96);
AT(KrRuntimeService, current_thread, 104);
AT(KrRuntimeService, adopt_thread, 112);
AT(KrRuntimeService, disown_thread, 120);
AT(KrRuntimeService, post_error, 128);
AT(KrRuntimeService, is_audited, 136);
AT(KrRuntimeService, raise_audit_event, 144);
AT(KrRuntimeService, is_finalizing, 152);
AT(KrRuntimeService, touch_mapped_memory, 160);
AT(KrRuntimeService, find_x_option, 168);
AT(KrRuntimeService, option_level, 176);
AT(KrRuntimeService, import_hint, 184);
AT(KrRuntimeService, gil_turn, 192);
AT(KrRuntimeService, keep_value, 200);
AT(KrRuntimeService, drop_value, 208);
AT(KrRuntimeService, fallback_backend, 216);

SIZE(KrSymbol, 24);
AT(KrSymbol, name, 0);
AT(KrSymbol, flags, 16);
AT(KrSymbol, binding, 20);

SIZE(KrScope, 104);
AT(KrScope, kind, 0);
AT(KrScope, traits, 4);
AT(KrScope, node, 8);
AT(KrScope, parent, 16);
AT(KrScope, name, 24);
AT(KrScope, span, 40);
AT(KrScope, symbols, 56);
AT(KrScope, symbol_count, 64);
AT(KrScope, parameters, 72);
AT(KrScope, parameter_count, 80);
AT(KrScope, mangled_names, 88);
AT(KrScope, mangled_name_count, 96);

SIZE(KrScopeTable, 24);
AT(KrScopeTable, size, 0);
AT(KrScopeTable, scopes, 8);
AT(KrScopeTable, scope_count, 16);

SIZE(KrSymtableService, 24);
AT(KrSymtableService, service, 0);
AT(KrSymtableService, analyze, 16);

SIZE(KrUnicodeService, 40);
AT(KrUnicodeService, service, 0);
AT(KrUnicodeService, character_named, 16);
AT(KrUnicodeService, name_of, 24);
AT(KrUnicodeService, normalize, 32);

SIZE(KrValue, 8);
AT(KrValue, bits, 0);

SIZE(KrObject, 16);
AT(KrObject, reference_count, 0);
AT(KrObject, kind, 4);
AT(KrObject, flags, 5);
AT(KrObject, size_class, 6);
AT(KrObject, inline_capacity, 7);
AT(KrObject, type, 8);

SIZE(KrType, 24);
AT(KrType, header, 0);
AT(KrType, destroy, 16);
