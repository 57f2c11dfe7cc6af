// A module in C++. Only `Path::listener`, `PythonShape` and the last lines know of Python.
#include <krait/extension.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

namespace {

double mean(const std::vector<double>& values, double fallback) {
  double total = 0;
  for (const double value : values) {
    total += value;
  }
  return values.empty() ? fallback : total / static_cast<double>(values.size());
}

struct Vector {
  double x;
  double y;

  double length() const { return std::hypot(x, y); }
  Vector operator+(const Vector& other) const { return {x + other.x, y + other.y}; }
  Vector operator*(double factor) const { return {x * factor, y * factor}; }
  bool operator==(const Vector& other) const = default;

  Vector unit() const {
    if (length() == 0) {
      throw std::domain_error("a zero vector has no direction");
    }
    return *this * (1 / length());
  }
};

class Path {
 public:
  void add(const Vector& point) {
    points_.push_back(point);
    if (listener && !listener.is_none()) {
      listener(point);
    }
  }

  size_t size() const { return points_.size(); }
  auto begin() const { return points_.begin(); }
  auto end() const { return points_.end(); }

  // What `memoryview(path)` sees.
  std::span<double> buffer() { return {reinterpret_cast<double*>(points_.data()), 2 * size()}; }
  // The listener may refer back to the path, so the collector must know of it.
  void traverse(krait::Visitor& visit) { visit(listener); }

  krait::Any listener;

 private:
  std::vector<Vector> points_;
};

enum class Fill { kNone, kSolid };

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
  virtual std::string name() const { return "shape"; }

  Vector center{};
  Fill fill = Fill::kNone;
};

struct Square : Shape {
  explicit Square(double side) : side(side) {}
  double area() const override { return side * side; }

  double side;
};

struct PythonShape : krait::Overrider<Shape> {
  using Overrider::Overrider;
  double area() const override { return KRAIT_OVERRIDE_PURE(area); }
  std::string name() const override { return KRAIT_OVERRIDE(name); }
};

struct Drawing {
  void add(std::shared_ptr<Shape> shape) { shapes.push_back(std::move(shape)); }
  void add(double side) { add(std::make_shared<Square>(side)); }

  Shape* largest() const {
    const auto found = std::ranges::max_element(shapes, {}, &Shape::area);
    return found != shapes.end() ? found->get() : nullptr;
  }

  std::vector<std::shared_ptr<Shape>> shapes;
};

}  // namespace

KRAIT_EXTENSION(plane, module) {
  module.doc("Vectors and paths in the plane.");
  module.def<"mean(values, fallback=0.0)">(mean, "Return the mean, or the fallback if empty.");

  module.add_class<Vector>("Vector", "A point, or a direction.")
      .init<"__init__(self, x=0.0, y=0.0)", double, double>()
      .field<"x">(&Vector::x)
      .field<"y">(&Vector::y)
      .property<"length">(&Vector::length, "The distance from the origin.")
      .def<"unit(self)">(&Vector::unit, "Return the same direction, with a length of one.")
      .operators<double>()
      .pickle([](const Vector& self) { return std::pair(self.x, self.y); },
              [](std::pair<double, double> state) {
                return Vector{state.first, state.second};
              });

  module.add_class<Path>("Path", "Points, in order.")
      .init<"__init__(self)">()
      .field<"listener">(&Path::listener, "It is called with each new point.")
      .def<"add(self, point)">(&Path::add)
      .def<"__len__(self)">(&Path::size)
      .iterable();

  module.add_enum<Fill>("Fill", {{"NONE", Fill::kNone}, {"SOLID", Fill::kSolid}});
  module.add_class<Shape, PythonShape>("Shape")
      .init<"__init__(self)">()
      .def<"area(self)">(&Shape::area)
      .def<"name(self)">(&Shape::name)
      .field<"center">(&Shape::center)
      .field<"fill">(&Shape::fill);
  module.add_class<Square, Shape>("Square").init<"__init__(self, side)", double>();

  module.add_class<Drawing>("Drawing")
      .init<"__init__(self)">()
      .def<"add(self, shape)">(krait::overload<std::shared_ptr<Shape>>(&Drawing::add))
      .def<"add(self, side)">(krait::overload<double>(&Drawing::add), "Add a square.")
      .def<"largest(self)">(&Drawing::largest, krait::returns_part)
      .traverse([](Drawing& self, krait::Visitor& visit) { visit(self.shapes); });
}
