// Gives a variable another value until the end of a scope.
#pragma once

#include <type_traits>
#include <utility>

namespace mimsy::english {

template <class T>
class ScopedValue {
 public:
  ScopedValue(T& variable, std::type_identity_t<T> value)
      : variable_(variable), outer_(std::exchange(variable, value)) {}
  ScopedValue(const ScopedValue&) = delete;
  ~ScopedValue() { variable_ = outer_; }

  // The value that the variable has outside the scope.
  T outer() const { return outer_; }

 private:
  T& variable_;
  T outer_;
};

}  // namespace mimsy::english
