// A module in C++. Only `Path::listener` and the last few lines know anything of Python.
#include <krait/extension.h>

#include <cmath>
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
      .operators<double>();

  module.add_class<Path>("Path", "Points, in order.")
      .init<"__init__(self)">()
      .field<"listener">(&Path::listener, "It is called with each new point.")
      .def<"add(self, point)">(&Path::add)
      .def<"__len__(self)">(&Path::size)
      .iterable();
}
