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

  void send(const RowBlock& block);
  size_t rows() const { return rows_; }

 private:
  // This may ereport.
  void send_row(const RowBlock& block, size_t row, size_t attribute);

  Layout layout_;
  const int16* formats_;
  std::vector<Field> attributes_;
  Field symbol_;
  size_t longest_attribute_ = 0;
  std::vector<char> message_;
  size_t rows_ = 0;
  size_t unsent_ = 0;
};

}  // namespace mimsy::postgres
