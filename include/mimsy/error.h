// The exception for every mistake that a user can see.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace mimsy {

struct SqlState {
  char code[6];  // NOLINT(*-avoid-c-arrays): five characters, as a string
};

namespace sqlstate {
// This is no error, but a notice of how far some work has come.
inline constexpr SqlState kProgress{"00M01"};
inline constexpr SqlState kCannotConnect{"08001"};
inline constexpr SqlState kConnectionFailure{"08006"};
inline constexpr SqlState kUnsupported{"0A000"};
inline constexpr SqlState kOutOfRange{"22003"};
inline constexpr SqlState kNullValue{"22004"};
inline constexpr SqlState kBadDate{"22007"};
inline constexpr SqlState kDateOutOfRange{"22008"};
inline constexpr SqlState kBadArgument{"22023"};
inline constexpr SqlState kBadText{"22P02"};
inline constexpr SqlState kBadBinary{"22P03"};
inline constexpr SqlState kBadFile{"22P04"};
inline constexpr SqlState kNullKey{"23502"};
inline constexpr SqlState kDuplicateKey{"23505"};
inline constexpr SqlState kPasswordRequired{"2F003"};
inline constexpr SqlState kConflict{"40001"};
inline constexpr SqlState kDenied{"42501"};
inline constexpr SqlState kSyntax{"42601"};
inline constexpr SqlState kDuplicateColumn{"42701"};
inline constexpr SqlState kAmbiguous{"42702"};
inline constexpr SqlState kUnknownProperty{"42703"};
inline constexpr SqlState kUnknownObject{"42704"};
inline constexpr SqlState kDuplicateObject{"42710"};
inline constexpr SqlState kTypeMismatch{"42804"};
inline constexpr SqlState kWrongObject{"42809"};
inline constexpr SqlState kUnknownFunction{"42883"};
inline constexpr SqlState kUnknownTable{"42P01"};
inline constexpr SqlState kUnknownParameter{"42P02"};
inline constexpr SqlState kDuplicateTable{"42P07"};
inline constexpr SqlState kCycle{"42P19"};
inline constexpr SqlState kBadTable{"42P16"};
inline constexpr SqlState kMemoryLimit{"53400"};
inline constexpr SqlState kLimit{"54000"};
inline constexpr SqlState kTooComplex{"54001"};
inline constexpr SqlState kWrongState{"55000"};
inline constexpr SqlState kLocked{"55P03"};
inline constexpr SqlState kCorrupt{"XX001"};
}  // namespace sqlstate

class Error : public std::runtime_error {
 public:
  template <class... Args>
  Error(SqlState code, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), state(code) {}

  bool is(SqlState other) const { return std::string_view(state.code) == other.code; }

  Error with_detail(std::string text) && {
    detail = std::move(text);
    return std::move(*this);
  }
  Error with_hint(std::string text) && {
    hint = std::move(text);
    return std::move(*this);
  }
  Error at(size_t byte_offset) && {
    position = byte_offset;
    return std::move(*this);
  }

  SqlState state;
  std::string detail;
  std::string hint;
  std::optional<size_t> position;  // a byte offset into `query`
  std::string query;
};

}  // namespace mimsy
