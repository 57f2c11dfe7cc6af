// The object model through its tables, with no Python code: what caches and native modules rely on.
#include <gtest/gtest.h>
#include <krait/abi/core.h>
#include <krait/str_builder.h>
#include <krait/view.h>
#include <layouts/allocation.h>

#include <cmath>

namespace krait {
namespace {

class Objects : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    kr_add_plugin_folder(KRAIT_PLUGIN_DIR);
    for (const KrRequirement& each : {require_objects(), require_internals()}) {
      *each.table = kr_host()->find_service(each.default_provider, &each.service);
      ASSERT_NE(*each.table, nullptr) << kr_host()->last_error();
    }
    thread.handled = &thread.outermost_handled;
    ASSERT_TRUE(boot_objects(thread).ok());
    ASSERT_TRUE(intern_static_names(thread).ok());
  }

  static std::string repr(Value value) {
    return std::string(str_text(thread, repr_of(thread, value)).value());
  }

  static Ref make_class(Items bases) {
    return call(thread, builtin_type(KR_KIND_TYPE),
                {"C"_name, make_tuple(thread, bases), make_dict(thread)});
  }

  static inline ThreadState thread;
  static constexpr Value kOne = Value::from_small_int(1);
};

TEST_F(Objects, AnIntIsBoxedOnlyWhileItMustBe) {
  const Ref large = binary_operation(thread, KR_ADD, Value::from_small_int(kSmallIntMax), kOne);
  EXPECT_TRUE(large.is_heap());
  EXPECT_EQ(repr(large), "4611686018427387904");
  EXPECT_EQ(binary_operation(thread, KR_SUBTRACT, large, kOne),
            Value::from_small_int(kSmallIntMax));
}

TEST_F(Objects, CommonFloatsAreImmediate) {
  for (const double number : {0.0, -0.0, 1.5, -1e38, 1e-38, double{INFINITY}}) {
    const Ref value = make_float(thread, number);
    ASSERT_TRUE(value.is_immediate_float()) << number;
    EXPECT_EQ(std::bit_cast<uint64_t>(value.immediate_float()), std::bit_cast<uint64_t>(number));
  }
  for (const double number : {1e50, 1e-50, double{NAN}}) {
    EXPECT_TRUE(make_float(thread, number).is_heap()) << number;
  }
}

TEST_F(Objects, AStrHasItsNarrowestWidth) {
  EXPECT_EQ(str_characters(make_str(thread, "aé")).width, 1U);
  EXPECT_EQ(str_characters(make_str(thread, "a€")).width, 2U);
  EXPECT_EQ(str_characters(make_str(thread, "a🐍")).width, 4U);
}

TEST_F(Objects, AMissingKeyIsAbsentAndAFailureIsNull) {
  const Ref dict = make_dict(thread);
  EXPECT_TRUE(dict_get(thread, dict, kOne).is_absent());
  EXPECT_FALSE(is_raising(thread));
  EXPECT_FALSE(dict_get(thread, dict, dict));
  EXPECT_TRUE(catch_exception(thread, TypeError));
}

TEST_F(Objects, ADictsVersionFollowsItsKeysAlone) {
  const Ref dict = make_dict(thread);
  ASSERT_TRUE(dict_set(thread, dict, "a"_name, None).ok());
  const uint64_t version = keys_version(dict.as<Dict>());
  ASSERT_TRUE(dict_set(thread, dict, "a"_name, kOne).ok());
  EXPECT_EQ(keys_version(dict.as<Dict>()), version);
  ASSERT_TRUE(dict_set(thread, dict, "b"_name, kOne).ok());
  EXPECT_NE(keys_version(dict.as<Dict>()), version);
}

TEST_F(Objects, ATypesVersionFollowsItsBases) {
  const Ref base = make_class({});
  const Ref derived = make_class({base});
  const uint64_t version = derived.as<Type>().version;
  ASSERT_TRUE(set_attribute(thread, base, "a"_name, kOne).ok());
  EXPECT_NE(derived.as<Type>().version, version);
  EXPECT_EQ(get_attribute(thread, derived, "a"_name), kOne);
}

TEST_F(Objects, TheCollectorFreesACycleAndWhatItHolds) {
  const Ref held = make_str(thread, "held by a cycle");
  Ref list = make_list(thread, {held});
  ASSERT_TRUE(list_append(thread, list, list).ok());
  list.reset();
  EXPECT_EQ(held.object()->reference_count, 2U);
  collect_garbage(thread, true);
  EXPECT_EQ(held.object()->reference_count, 1U);
}

TEST_F(Objects, AShrunkenBlockIsWhereSmallBlocksAre) {
  const Ref small = make_list(thread, {kOne});
  const Ref shrunken = make_list(thread, std::vector<Value>(10000, kOne));
  while (list_items(shrunken).size() > 1) {
    ASSERT_TRUE(call_method(thread, "pop"_name, {shrunken}));
  }
  EXPECT_EQ(world().arenas.has(shrunken.as<List>().slots),
            world().arenas.has(small.as<List>().slots));
}

TEST_F(Objects, FreeingALongChainDoesNotRecurse) {
  const Ref held = make_str(thread, "at the end of the chain");
  Ref chain = held;
  for (int i = 0; i < 300'000; ++i) {
    chain = make_tuple(thread, {chain});
  }
  chain.reset();
  EXPECT_EQ(held.object()->reference_count, 1U);
}

TEST_F(Objects, ATraverseMayVisitAnyValue) {
  constexpr size_t kCount = 5;
  KrTypeSpec spec{sizeof spec, 0, "test.Fields", nullptr, Value(), kCount * sizeof(KrValue)};
  spec.traverse = [](KrObject* self, KrVisitor* visitor) {
    for (size_t i = 0; i < kCount; ++i) {
      visitor->visit(visitor, reinterpret_cast<KrValue*>(self + 1) + i);
    }
  };
  const Ref held = make_str(thread, "held by a cycle");
  Ref instance = allocate_instance(thread, make_type(thread, &spec));
  auto* fields = reinterpret_cast<KrValue*>(instance.object() + 1);
  fields[1] = None;
  fields[2] = kOne;
  fields[3] = make_float(thread, 1.5).leak();
  fields[4] = make_list(thread, {instance, held}).leak();
  collect_garbage(thread, true);
  EXPECT_EQ(Value(fields[2]), kOne);
  instance.reset();
  collect_garbage(thread, true);
  EXPECT_EQ(held.object()->reference_count, 1U);
}

TEST_F(Objects, ABuilderOfCsGrowsAndWidens) {
  KrStrBuilder builder{};
  EXPECT_EQ(repr(finish_str_builder(thread, &builder)), "''");
  str_builder_append_text(&builder, "a\xff");
  str_builder_append_characters(&builder, {U"é🐍", 2, 4});
  EXPECT_EQ(repr(finish_str_builder(thread, &builder)), R"('a\udcffé🐍')");
  EXPECT_FALSE(grow_str_builder(&builder, SIZE_MAX, 1));
  EXPECT_FALSE(finish_str_builder(thread, &builder));
  EXPECT_TRUE(catch_exception(thread, MemoryError));
  free_str_builder(&builder);
}

TEST_F(Objects, AClearedBuilderGivesTheNarrowestStr) {
  StrBuilder text;
  text.append_repeated(U'€', 1000);
  EXPECT_EQ(str_characters(text.finish(thread)).length, 1000U);
  text.clear();
  text.append_integer(-12);
  EXPECT_EQ(repr(text.finish(thread)), "'-12'");
  EXPECT_EQ(str_characters(text.finish(thread)).width, 1U);
}

// The objects with the highest counts from the start are those that are never freed.
TEST_F(Objects, ThereIsNoMemoryForACountToWrap) {
  const int64_t until_wrap = (int64_t{1} << 32) - world().empty_tuple.object()->reference_count;
  EXPECT_FALSE(note_reference_memory(until_wrap * sizeof(Value)));

  const int64_t half = until_wrap / 2 * sizeof(Value);
  ASSERT_TRUE(note_reference_memory(half));
  EXPECT_FALSE(note_reference_memory(half));
  EXPECT_TRUE(note_reference_memory(-half));
}

int loans = 0;

// Lends two rows of three numbers, which lie column by column.
KrTypeSpec matrix_spec() {
  KrTypeSpec spec{sizeof spec, 0, "test.Matrix"};
  spec.lend_view = [](KrThread* /*thread*/, KrObject* /*self*/, uint32_t /*request*/,
                      KrView* view) {
    static int16_t items[] = {1, 4, 2, 5, 3, 6};
    static constexpr int64_t kShape[] = {2, 3};
    static constexpr int64_t kStrides[] = {2, 4};
    view->data = items;
    view->byte_count = sizeof items;
    view->item_size = sizeof items[0];
    view->format = "h";
    view->dimension_count = 2;
    view->shape = kShape;
    view->strides = kStrides;
    view->receipt = &loans;
    ++loans;
    return true;
  };
  spec.return_view = [](KrObject* /*self*/, void* receipt) { --*static_cast<int*>(receipt); };
  return spec;
}

TEST_F(Objects, AViewIsLentOnlyAsRequested) {
  const KrTypeSpec spec = matrix_spec();
  const Ref matrix = allocate_instance(thread, make_type(thread, &spec));
  {
    Result<View> view = View::of(thread, matrix, KR_VIEW_BY_COLUMNS);
    ASSERT_TRUE(view.ok());
    EXPECT_EQ(view.value().length(1), 3);
    EXPECT_EQ(view.value().stride(1), 4);
    EXPECT_EQ(loans, 1);
  }
  for (const uint32_t request : {KR_VIEW_BYTES, KR_VIEW_BY_ROWS, KR_VIEW_WRITABLE}) {
    EXPECT_FALSE(View::of(thread, matrix, request).ok());
    EXPECT_TRUE(catch_exception(thread, BufferError));
  }
  EXPECT_EQ(repr(call(thread, builtin_type(KR_KIND_BYTES), {matrix})),
            R"(b'\x01\x00\x02\x00\x03\x00\x04\x00\x05\x00\x06\x00')");
  EXPECT_EQ(loans, 0);
}

TEST_F(Objects, AnOlderSpecEndsAtItsSize) {
  KrTypeSpec spec = matrix_spec();
  spec.size = offsetof(KrTypeSpec, lend_view);
  EXPECT_FALSE(View::of(thread, allocate_instance(thread, make_type(thread, &spec))).ok());
  EXPECT_TRUE(catch_exception(thread, TypeError));
}

}  // namespace
}  // namespace krait
