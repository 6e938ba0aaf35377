// Sends an answer's rows to the client.
//
// PostgreSQL's own sender would take half of a whole-market query's time, yet most of mimsy()'s six
// columns repeat a value that has just been sent. The client gets the same bytes from this one.
#pragma once

#include "mimsy/executor/layout.h"
#include "mimsy/sinks/repeat.h"

namespace mimsy::postgres {

class RowSender {
 public:
  // A text as it is sent, after its length. There are spare bytes past its size.
  struct Field {
    PooledVector<char> bytes;
    size_t size = 0;
  };

  // `formats` has 1 for each column that is wanted in binary. It may be null.
  RowSender(Layout layout, const int16* formats);

  // Sets the block's messages to those of its next rows, of which there may be more. Any thread may
  // call it.
  void format(RowBlock& block) const;
  // Formats whatever rows have not been.
  void send(RowBlock& block);
  size_t rows() const { return rows_; }

 private:
  Field text_field(std::string_view text) const;
  void put(const RowBlock& block);
  char* write_coded(char* out, const RowBlock& block, AnswerColumn::Kind kind, double value,
                    bool binary) const;
  size_t longest_row(const RowBlock& block, const Field& symbol) const;
  char* write_row(char* out, const RowBlock& block, const Field& symbol, size_t row,
                  size_t attribute) const;

  Layout layout_;
  std::vector<uint8_t> is_binary_;  // by column
  bool has_other_encoding_ = pg_get_client_encoding() != GetDatabaseEncoding();
  int date_style_ = DateStyle;
  int extra_digits_ = extra_float_digits;
  std::vector<Field> attributes_;
  size_t longest_attribute_ = 0;
  size_t rows_ = 0;
  size_t unsent_ = 0;
};

}  // namespace mimsy::postgres
