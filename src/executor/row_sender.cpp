// Sends an answer's rows to the client.
#include "mimsy/executor/row_sender.h"

#include <cfloat>

#include "mimsy/pg/datums.h"

namespace mimsy::postgres {
namespace {

// PostgreSQL writes every 8 kB, and waking the client that often costs more than the rows.
constexpr size_t kBytesPerWrite = 65'536;
// Of a date or a number as text.
constexpr size_t kLongestField = 32;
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

char* write_number(char* out, double number) {
  char* text = out + sizeof(uint32);
  return end_field(out, extra_float_digits > 0 ? write_shortest(number, text)
                                               : pg_strfromd(text, kLongestField,
                                                             DBL_DIG + extra_float_digits, number));
}

// Many stocks share each date, so the texts of some twenty years are kept.
struct alignas(16) DateText {
  Day day = -1;
  int8 style = 0;
  int8 order = 0;
  std::array<char, sizeof "2001-01-31" - 1> characters{};  // every style has as many
};

DateText& place_for(Day day) {
  static std::array<DateText, 8192> texts;
  return texts[static_cast<size_t>(day) % texts.size()];
}

char* write_date(char* out, Day day) {
  DateText& text = place_for(day);
  if (text.day != day || text.style != DateStyle || text.order != DateOrder) {
    pg_tm date{};
    j2date(day - kPostgresEpoch + POSTGRES_EPOCH_JDATE, &date.tm_year, &date.tm_mon, &date.tm_mday);
    std::array<char, MAXDATELEN + 1> written{};
    EncodeDateOnly(&date, DateStyle, written.data());
    text = {day, static_cast<int8>(DateStyle), static_cast<int8>(DateOrder)};
    std::copy_n(written.begin(), text.characters.size(), text.characters.begin());
  }
  return end_field(out, write_bits(out + sizeof(uint32), text.characters) - out - sizeof(uint32));
}

// A call of memcpy() for each short text would take longer than the rest of the row.
char* write_field(char* out, const Field& field) {
  for (size_t at = 0; at < field.size; at += kCopiedAtOnce)
    std::memcpy(out + at, &field.bytes[at], kCopiedAtOnce);
  return out + field.size;
}

Field text_field(const std::string& text) {
  const char* sent =
      call([&] { return pg_server_to_client(text.c_str(), static_cast<int>(text.size())); });
  const size_t length = std::strlen(sent);
  Field field{PooledVector<char>(sizeof(uint32) + length + kCopiedAtOnce), sizeof(uint32) + length};
  std::copy_n(sent, length, write_length(field.bytes.data(), length));
  if (sent != text.c_str()) pfree(const_cast<char*>(sent));
  return field;
}

}  // namespace

RowSender::RowSender(Layout layout, const int16* formats)
    : layout_(std::move(layout)), formats_(formats) {
  if (std::ranges::count(layout_.columns, AnswerColumn::kAttribute, &AnswerColumn::kind) == 0) {
    return;
  }
  for (const std::string& name : layout_.attributes) {
    longest_attribute_ =
        std::max(longest_attribute_, attributes_.emplace_back(text_field(name)).bytes.size());
  }
}

void RowSender::send_row(const RowBlock& block, size_t row, size_t attribute) {
  using enum AnswerColumn::Kind;
  char* out = write_bits(message_.data(), pg_hton16(layout_.columns.size()));
  for (size_t i = 0; i < layout_.columns.size(); ++i) {
    const AnswerColumn& column = layout_.columns[i];
    const bool binary = formats_ != nullptr && formats_[i] != 0;
    switch (column.kind) {
      case kNoSymbol: out = write_length(out, kNull); break;
      case kSymbol: out = write_field(out, symbol_); break;
      case kAttribute: out = write_field(out, attributes_[attribute]); break;
      case kDate:
      case kEvent: {
        const Day day = column.kind == kDate ? block.dates[row] : block.event_of(row);
        out = binary ? write_binary(out, pg_hton32(day - kPostgresEpoch)) : write_date(out, day);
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
                                    : write_number(out, value);
      }
    }
  }
  const size_t size = out - message_.data();
  pq_putmessage_noblock('D', message_.data(), size);
  ++rows_;
  unsent_ += size;
  if (unsent_ < kBytesPerWrite) return;
  unsent_ = 0;
  pq_flush();
  CHECK_FOR_INTERRUPTS();
}

void RowSender::send(const RowBlock& block) {
  if (std::ranges::count(layout_.columns, AnswerColumn::kSymbol, &AnswerColumn::kind) != 0) {
    symbol_ = text_field(block.symbol);
  }
  const size_t longest =
      std::max({sizeof(uint32) + kLongestField, symbol_.bytes.size(), longest_attribute_});
  message_.resize(sizeof(uint16) + layout_.columns.size() * longest);
  for (const Day day : std::span(block.dates).first(std::min<size_t>(block.size(), 128)))
    __builtin_prefetch(&place_for(day));
  call([&] {
    if (layout_.is_long) {
      for_each_value(block, [&](size_t row, size_t attribute) { send_row(block, row, attribute); });
    } else {
      for (size_t row = 0; row < block.size(); ++row) send_row(block, row, 0);
    }
  });
}

}  // namespace mimsy::postgres
