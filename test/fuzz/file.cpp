// The file reader. The input's first two bytes choose the options, and spaces choose none.
#include "fuzz.h"
#include "mimsy/feed/reader.h"

namespace mimsy {
namespace {

// The server must accept whatever the reader gives.
class CheckingSink final : public feed::Sink {
 public:
  explicit CheckingSink(bool can_undo) : can_undo_(can_undo) {}

  void take(feed::Part part) override {
    const packing::Bytes bytes = encode(part);
    expect(attempt([&] { expect(encode(feed::decode(bytes)) == bytes); }));
  }
  void note(const std::string& /*line*/) override {}
  void explain(const std::string& /*line*/) override {}
  bool mark() override { return can_undo_; }
  void undo() override { expect(can_undo_); }
  std::unique_ptr<packing::Spill> make_spill() override { return nullptr; }

 private:
  bool can_undo_;
};

}  // namespace

void fuzz(Input& input) {
  const unsigned flags = input.number<uint8_t>() ^ ' ';
  const unsigned choice = input.number<uint8_t>() ^ ' ';
  const auto has = [&](int bit) { return (flags >> bit & 1) != 0; };
  feed::Arguments arguments;
  if (has(0)) arguments.symbol = "IBM";
  if (has(1)) arguments.group = "dow";
  if (has(2)) arguments.date = "2020-01-02";
  if (has(3)) arguments.decimal_mark = ",";
  if (has(4)) arguments.map = {"a=close", "b="};
  arguments.skip_bad = has(5);
  arguments.purge = has(6);
  if (const size_t feed = choice % 16; feed != 0 && feed <= feed::kFeedNames.size()) {
    arguments.feed = feed::kFeedNames[feed - 1];
  }
  arguments.date_order = std::array{"", "mdy", "dmy", "ymd"}[choice / 16 % 4];
  CheckingSink sink(has(7));
  attempt([&] {
    read_file(feed::input_of(input.rest()),
              {arguments, choice < 128 ? "ABC.csv" : "", *make_day(2026, 6, 1)}, sink);
  });
}

}  // namespace mimsy
