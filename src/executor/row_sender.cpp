// Sends an answer's rows to the client.
#include "mimsy/executor/row_sender.h"

#include <cfloat>

#include "mimsy/main_thread.h"
#include "mimsy/pg/datums.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

// PostgreSQL writes every 8 kB, and waking the client that often costs more than the rows.
constexpr size_t kBytesPerWrite = 65'536;
constexpr size_t kMostFormattedBytes = size_t{1} << 19;
// Of a date or a number as text.
constexpr size_t kLongestField = 32;
constexpr size_t kLongestDateOrStep = 12;
constexpr uint32 kNull = -1;
constexpr size_t kCopiedAtOnce = 32;

using Field = RowSender::Field;

template <class Number>
char* write_bits(char* out, Number bits) {
  std::memcpy(out, &bits, sizeof bits);
  return out + sizeof bits;
}

char* write_length(char* out, size_t length) { return write_bits(out, pg_hton32(length)); }

template <class Number>
char* write_binary(char* out, Number bits) {
  return write_bits(write_length(out, sizeof bits), bits);
}

// The text is already in its place, after the length.
char* end_field(char* field, size_t length) { return write_length(field, length) + length; }

// The fewest digits that read back as the number. Most are in cents, for which that is quick.
size_t write_shortest(double number, char* text) {
  const double rounded = number * 100 + 0.5;
  const uint32 cents = rounded >= 1 && rounded < PG_UINT32_MAX ? static_cast<uint32>(rounded) : 1;
  if (cents / 100.0 != number) return double_to_shortest_decimal_bufn(number, text);
  const size_t whole = pg_ultoa_n(cents / 100, text);
  text[whole] = '.';
  text[whole + 1] = static_cast<char>('0' + cents / 10 % 10);
  text[whole + 2] = static_cast<char>('0' + cents % 10);
  return whole + (cents % 100 == 0 ? 0 : cents % 10 == 0 ? 2 : 3);
}

char* write_number(char* out, double number, int extra_digits) {
  char* text = out + sizeof(uint32);
  return end_field(out, extra_digits > 0
                            ? write_shortest(number, text)
                            : pg_strfromd(text, kLongestField, DBL_DIG + extra_digits, number));
}

char* write_date(char* out, Day day, int style) {
  const std::chrono::year_month_day date = to_date(day);
  pg_tm parts{};
  parts.tm_year = static_cast<int>(date.year());
  parts.tm_mon = static_cast<int>(unsigned{date.month()});
  parts.tm_mday = static_cast<int>(unsigned{date.day()});
  char* text = out + sizeof(uint32);
  if (style == USE_ISO_DATES) {
    const auto put = [&](int at, unsigned two_digits) {
      write_bits(text + at, static_cast<uint16>(0x3030 + two_digits / 10 + (two_digits % 10 << 8)));
    };
    put(0, parts.tm_year / 100);
    put(2, parts.tm_year % 100);
    put(5, parts.tm_mon);
    put(8, parts.tm_mday);
    text[4] = text[7] = '-';
  } else {
    EncodeDateOnly(&parts, style, text);
  }
  return end_field(out, sizeof "2001-01-31" - 1);  // Every style has as many characters.
}

// A call of memcpy() for each short text would take longer than the rest of the row.
char* write_field(char* out, const Field& field) {
  for (size_t at = 0; at < field.size; at += kCopiedAtOnce)
    std::memcpy(out + at, &field.bytes[at], kCopiedAtOnce);
  return out + field.size;
}

}  // namespace

RowSender::RowSender(Layout layout, const int16* formats)
    : layout_(std::move(layout)), is_binary_(layout_.columns.size()) {
  for (size_t i = 0; formats != nullptr && i < is_binary_.size(); ++i)
    is_binary_[i] = formats[i] != 0 ? 1 : 0;
  if (std::ranges::count(layout_.columns, AnswerColumn::kAttribute, &AnswerColumn::kind) == 0)
    return;
  for (const std::string& name : layout_.attributes) {
    longest_attribute_ =
        std::max(longest_attribute_, attributes_.emplace_back(text_field(name)).size);
  }
}

Field RowSender::text_field(std::string_view text) const {
  const char* sent = text.data();
  if (has_other_encoding_ && !std::ranges::all_of(text, is_ascii)) {
    require_main_thread();
    sent = call([&] { return pg_server_to_client(text.data(), static_cast<int>(text.size())); });
  }
  const size_t length = sent == text.data() ? text.size() : std::strlen(sent);
  Field field{PooledVector<char>(sizeof(uint32) + length + kCopiedAtOnce), sizeof(uint32) + length};
  std::copy_n(sent, length, write_length(field.bytes.data(), length));
  if (sent != text.data()) pfree(const_cast<char*>(sent));
  return field;
}

// For a value that stands for a date, a count or a text. Those texts are all ASCII.
char* RowSender::write_coded(char* out, const RowBlock& block, AnswerColumn::Kind kind,
                             double value, bool binary) const {
  if (std::isnan(value)) return write_length(out, kNull);
  const auto whole = static_cast<int64>(value);
  if (kind == AnswerColumn::kDay) {
    return binary ? write_binary(out, pg_hton32(whole - kPostgresEpoch))
                  : write_date(out, static_cast<Day>(whole), date_style_);
  }
  char* text = out + sizeof(uint32);
  if (kind == AnswerColumn::kCount)
    return binary ? write_binary(out, pg_hton64(whole)) : end_field(out, pg_lltoa(whole, text));
  // The binary form of jsonb is its version, which is 1, and its text.
  if (kind == AnswerColumn::kJson && binary) *text++ = 1;
  return end_field(out, std::ranges::copy(block.texts[whole], text).out - out - sizeof(uint32));
}

// A message follows its size.
char* RowSender::write_row(char* out, const RowBlock& block, const Field& symbol, size_t row,
                           size_t attribute) const {
  using enum AnswerColumn::Kind;
  char* const start = out;
  out = write_bits(out + sizeof(uint32), pg_hton16(layout_.columns.size()));
  const uint8_t* is_binary = is_binary_.data();
  for (const AnswerColumn& column : layout_.columns) {
    const bool binary = *is_binary++ != 0;
    switch (column.kind) {
      case kNoSymbol: out = write_length(out, kNull); break;
      case kSymbol: out = write_field(out, symbol); break;
      case kAttribute: out = write_field(out, attributes_[attribute]); break;
      case kDate:
      case kEvent: {
        const Day day = column.kind == kDate ? block.dates[row] : block.event_of(row);
        out = binary ? write_binary(out, pg_hton32(day - kPostgresEpoch))
                     : write_date(out, day, date_style_);
        break;
      }
      case kStep:
        out = binary ? write_binary(out, pg_hton32(block.step_of(row)))
                     : end_field(out, pg_ltoa(block.step_of(row), out + sizeof(uint32)));
        break;
      case kValue: {
        const double value = block.values[attribute + column.attribute][row];
        out = !std::isfinite(value) ? write_length(out, kNull)
              : binary              ? write_binary(out, pg_hton64(std::bit_cast<uint64>(value)))
                                    : write_number(out, value, extra_digits_);
        break;
      }
      default:
        out = write_coded(out, block, column.kind, block.values[column.attribute][row], binary);
    }
  }
  write_bits(start, static_cast<uint32>(out - start - sizeof(uint32)));
  return out;
}

// At least the size of any of the block's messages.
size_t RowSender::longest_row(const RowBlock& block, const Field& symbol) const {
  const auto longest_of = [](const auto& texts) {
    size_t longest = 0;
    for (const std::string_view text : texts) longest = std::max(longest, text.size());
    return longest;
  };
  size_t longest = sizeof(uint32) + sizeof(uint16);
  for (const AnswerColumn& column : layout_.columns) {
    longest += sizeof(uint32);
    switch (column.kind) {
      case AnswerColumn::kSymbol:
        longest += std::max(symbol.size, longest_of(block.symbols) * MAX_CONVERSION_GROWTH);
        break;
      case AnswerColumn::kAttribute: longest += longest_attribute_; break;
      case AnswerColumn::kText:
      case AnswerColumn::kJson: longest += 1 + longest_of(block.texts); break;
      case AnswerColumn::kValue:
      case AnswerColumn::kCount: longest += kLongestField; break;
      default: longest += kLongestDateOrStep;
    }
  }
  return longest;
}

void RowSender::format(RowBlock& block) const {
  if (block.size() == 0) return;
  const bool has_symbol =
      std::ranges::count(layout_.columns, AnswerColumn::kSymbol, &AnswerColumn::kind) != 0;
  Field symbol = has_symbol ? text_field(block.symbol) : Field();
  const size_t longest = longest_row(block, symbol);
  const size_t messages = layout_.is_long ? block.values.size() : 1;
  const size_t first = block.formatted_rows;
  const size_t count =
      std::min(block.size() - first, kMostFormattedBytes / (messages * longest) + 1);
  block.messages.clear();
  block.messages.resize(count * messages * longest + kCopiedAtOnce);
  char* out = block.messages.data();
  for (size_t row = first; row < first + count; ++row) {
    if (!block.symbols.empty() && symbol.size != 0) symbol = text_field(block.symbols[row]);
    for (size_t attribute = 0; attribute < messages; ++attribute) {
      if (!layout_.is_long || std::isfinite(block.values[attribute][row]))
        out = write_row(out, block, symbol, row, attribute);
    }
  }
  block.messages.resize(out - block.messages.data());
  block.formatted_rows += count;
}

void RowSender::send(RowBlock& block) {
  put(block);
  while (block.formatted_rows < block.size()) {
    format(block);
    put(block);
  }
}

void RowSender::put(const RowBlock& block) {
  if (block.messages.empty()) return;
  call([&] {
    for (const char *next = block.messages.data(), *end = next + block.messages.size(); next != end;
         ++rows_) {
      uint32 size = 0;
      std::memcpy(&size, next, sizeof size);
      pq_putmessage_noblock('D', next + sizeof size, size);
      next += sizeof size + size;
      unsent_ += size;
      if (unsent_ < kBytesPerWrite) continue;
      unsent_ = 0;
      pq_flush();
      CHECK_FOR_INTERRUPTS();
    }
  });
}

}  // namespace mimsy::postgres
