// A C++ program with Python inside it. Each calls the other.
#include <krait/embed.h>

#include <iostream>
#include <map>
#include <thread>

namespace {

const char* const kRules = R"(
import shop

def total(basket, discount=0.0):
    return sum(shop.price(name) * count for name, count in basket.items()) * (1 - discount)
)";

using Basket = std::map<std::string, int>;

}  // namespace

int main() {
  const std::map<std::string, double> prices{{"tea", 4.0}, {"milk", 2.0}};

  const krait::Interpreter python;
  python.add_module("shop").def<"price(name)">([&](const std::string& name) {
    if (!prices.contains(name)) {
      throw krait::PythonError(krait::KeyError, name);
    }
    return prices.at(name);
  });
  python.exec(kRules);

  const krait::Any total = python.eval("total");
  std::cout << "total: " << total(Basket{{"tea", 4}, {"milk", 1}}, 0.25).to<double>() << "\n";
  try {
    total(Basket{{"caviar", 1}});
  } catch (const krait::PythonError& error) {
    std::cout << "Python raised " << error.what() << "\n";
  }

  const krait::WithoutGil idle;
  std::thread([&] {
    const krait::WithGil busy;
    std::cout << "from a thread: " << total(Basket{{"milk", 1}}).to<double>() << "\n";
  }).join();
}
