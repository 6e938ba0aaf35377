// Datasets: the named and owned homes of sources, with their actions, lists and names.
//
// A query uses only the datasets that the setting mimsy.datasets lists, and its user's own names.
// So nothing that another role does in another dataset can change or block the query.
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

// A dataset as one role sees it.
struct Dataset {
  int32 id;
  std::string name;  // "own" for a role's private dataset
  Oid owner;
  bool is_trusted;
  bool shows_lists = false;
  std::vector<Attachment> sources = {};  // in order of precedence

  bool is_own() const;
  bool shows_names() const { return shows_lists || is_own(); }
  std::vector<ActionLink> actions() const;
};

// The datasets that a value of mimsy.datasets lists, in order. The role's own dataset is always
// included if it exists, but has no sources or lists unless it is listed.
std::vector<Dataset> datasets_in(const std::string& setting, Oid role = GetUserId());

// The dataset to which the table is attached, if any. It may be another role's own dataset.
std::optional<Dataset> dataset_of(Oid table);

// Finds the link between a table of actions and its table of prices, from either end.
std::optional<ActionLink> find_link_of_actions(Oid table);
std::optional<ActionLink> find_link_of_prices(Oid prices);

}  // namespace mimsy::postgres
