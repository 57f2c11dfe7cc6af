/* A module in plain C. It calls the ABI's tables itself, and counts its own references. */
#include <krait/abi/services.h>

static const KrObjectsService* objects;
static const KrValue kError = {KR_NULL_BITS};

static const char kSplit[] = "split(number, base=10)";

/* `values[index]` as a C integer. False, with an exception, if it is no int or is below `least`. */
static bool read_int(KrThread* thread, const KrValue* values, size_t index, int64_t least,
                     int64_t* result) {
  const KrValue type = objects->type_of(values[index]);
  if (!objects->is_subtype(type, objects->builtin_type(KR_KIND_INT))) {
    objects->raise_wrong_argument(thread, kSplit, index, "int", values[index]);
    return false;
  }
  const KrIntResult number = objects->to_int64(thread, values[index]);
  if (number.ok && number.value < least) {
    const KrPiece pieces[] = {{.kind = KR_PIECE_INTEGER, .integer = number.value},
                              {.kind = KR_PIECE_INTEGER, .integer = least}};
    objects->raise_pieces(thread, objects->builtin_exception(KR_ValueError), "{} is less than {}",
                          pieces);
    return false;
  }
  *result = number.value;
  return number.ok;
}

static KrValue split(KrThread* thread, const KrValue* values, size_t count, KrValue keywords) {
  (void)keywords; /* they have been sorted into `values` */
  int64_t number = 0;
  int64_t base = 10;
  const bool has_base = count > 1 && values[1].bits != KR_ABSENT_BITS;
  if (!read_int(thread, values, 0, 0, &number) ||
      (has_base && !read_int(thread, values, 1, 2, &base))) {
    return kError;
  }
  const KrValue list = objects->make_list(thread, (KrItems){NULL, 0});
  for (; list.bits != KR_NULL_BITS && number != 0; number /= base) {
    const KrValue digit = objects->box_int(thread, number % base);
    const bool ok = digit.bits != KR_NULL_BITS && objects->list_append(thread, list, digit);
    kr_release(digit); /* the list has a reference of its own */
    if (!ok) {
      kr_release(list);
      return kError;
    }
  }
  return list;
}

static bool initialize(KrThread* thread, KrValue module) {
  const KrFunctionSpec spec = {kSplit, "Return the digits, lowest first.", split, KR_ROLE_FUNCTION};
  return objects->define_function(thread, module, &spec);
}

static const KrModuleService service = {KR_MODULE_SERVICE, initialize};
static const KrService* const provided[] = {&service.service};
static const KrRequirement required[] = {{KR_OBJECTS_SERVICE, "objects", (const void**)&objects}};

KR_EXPORT const KrPlugin krait_plugin = {.abi_version = KR_ABI_VERSION,
                                         .size = sizeof(KrPlugin),
                                         .name = "digits",
                                         .version = "1.0",
                                         .provided = provided,
                                         .provided_count = 1,
                                         .required = required,
                                         .required_count = 1};
