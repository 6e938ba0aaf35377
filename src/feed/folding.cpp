// Makes words comparable across cases and accents.
#include "mimsy/feed/folding.h"

#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

// For U+00C0 to U+017F.
constexpr std::string_view kPlainLetters =
    "aaaaaaaceeeeiiiidnooooo ouuuuyts"
    "aaaaaaaceeeeiiiidnooooo ouuuuyty"
    "aaaaaaccccccccddddeeeeeeeeeegggg"
    "gggghhhhiiiiiiiiiiiijjkkklllllll"
    "lllnnnnnnnnnoooooooorrrrrrssssss"
    "ssttttttuuuuuuuuuuuuwwyyyzzzzzzs";
static_assert(kPlainLetters.size() == 0x180 - 0xc0);

}  // namespace

std::string fold(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto first = static_cast<unsigned char>(text[i]);
    if ((first & 0xe0) != 0xc0 || i + 1 == text.size() || (text[i + 1] & 0xc0) != 0x80) {
      result += text[i];
      continue;
    }
    unsigned code = (first & 0x1fU) << 6 | (text[++i] & 0x3fU);
    if (code >= 0x410 && code < 0x430) code += 0x20;
    if (code == 0xa0) {
      result += ' ';
    } else if (code >= 0xc0 && code < 0x180) {
      result += kPlainLetters[code - 0xc0];
    } else if (code < 0x300 || code >= 0x370) {  // not an accent by itself
      (result += static_cast<char>(0xc0 | code >> 6)) += static_cast<char>(0x80 | (code & 0x3f));
    }
  }
  return lower(result);
}

}  // namespace mimsy::feed
