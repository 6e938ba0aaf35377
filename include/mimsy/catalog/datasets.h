// Datasets: the named and owned homes of sources, with their actions, lists and names.
//
// A query uses only those that the setting mimsy.datasets lists, and its user's own names. That is
// why nothing that another role does elsewhere can change it or hold it up.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mimsy/pg/compat.h"

namespace mimsy::postgres {

std::string datasets_setting();
void define_datasets_setting();

struct Attachment {
  Oid table;
  bool is_trusted;  // whether other roles may run SQL on it, and so its owner's functions
  AttrNumber symbol;
  AttrNumber date;
  std::vector<AttrNumber> per_share;
};

// A table of splits and dividends.
struct ActionLink {
  Oid table;
  Oid prices;  // InvalidOid once that table has been dropped
};

// As one role sees it.
struct Dataset {
  int32 id;
  std::string name;  // "own" for the role's own
  Oid owner;
  bool is_trusted;
  bool shows_lists = false;
  std::vector<Attachment> sources = {};  // in order of precedence

  bool is_own() const;
  bool shows_names() const { return shows_lists || is_own(); }
  std::vector<ActionLink> actions() const;
};

// Those that a value of the setting lists, in order. The role's own is there in any case if it
// exists, but has no sources or lists unless it is listed.
std::vector<Dataset> datasets_in(const std::string& setting, Oid role = GetUserId());

// Nothing unless the table is attached. It may be another role's own dataset.
std::optional<Dataset> dataset_of(Oid table);

// The row for a table of actions, or for the prices that it goes with.
std::optional<ActionLink> find_link_of_actions(Oid table);
std::optional<ActionLink> find_link_of_prices(Oid prices);

}  // namespace mimsy::postgres
