// Reads a file of any feed. The client and mimsy.load() both come here.
#pragma once

#include <memory>

#include "mimsy/feed/part.h"
#include "mimsy/feed/records.h"
#include "mimsy/packing/spill.h"

namespace mimsy::feed {

// Where the reader sends what it reads.
class Sink {
 public:
  virtual ~Sink() = default;

  virtual void take(Part part) = 0;
  // Both give the user a line of text: note() always, and explain() only in a dry run.
  virtual void note(const std::string& text) = 0;
  virtual void explain(const std::string& text) = 0;

  // Sets a savepoint for undo(), or gives false if the sink cannot. With a savepoint, a file that
  // seems to be sorted by symbol is passed on as it is read.
  virtual bool mark() = 0;
  virtual void undo() = 0;

  virtual std::unique_ptr<packing::Spill> make_spill() = 0;
};

// Gives the number of bad rows. It may throw after the sink has taken parts, which must then be
// rolled back.
size_t read_file(const Input& input, const Options& options, Sink& sink);

}  // namespace mimsy::feed
