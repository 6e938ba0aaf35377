// What files call their columns, and the folding of case and accents by which words are matched.
#include "mimsy/feed/headings.h"

#include <algorithm>
#include <array>
#include <map>

#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

// The headings for one name, best first, as key_of() spells them. Any after "?" are ambiguous.
struct Synonyms {
  std::string_view name;
  std::string_view headings;
};

constexpr std::array kEverywhere{
    Synonyms{"symbol",
             "permno symbol ticker tickersymbol tckrsymb symbols tic stocksymbol stockticker "
             "actsymbol ric "
             "tscode sccode scripcode stockcode securitycode securitiescode simbolo symbole kurzel "
             "ticket "
             "代码 股票代码 证券代码 銘柄コード コード 종목코드 тикер "
             "? code stock instrument asset security secid codigo ativo papel sym name isin cusip"},
    Synonyms{
        "date",
        "date dates tradedate tradingdate tradingday datetime date1 observationdate pricedate "
        "datadate "
        "dlycaldt caldt traddt dtyyyymmdd yyyymmdd asofdate businessdate quotedate dateutc "
        "datum data fecha dato dag paiva paivamaara tarih tanggal ngay дата 日期 交易日期 日付 "
        "データ日付 年月日 날짜 일자 "
        "timestamp timeperiod windowstart opentime gmttime localtime snappedat ? day dt asof time "
        "period unix t"},
};

constexpr std::array kPrices{
    Synonyms{
        "open",
        "open openprice opening openingprice pxopen opnpric openprc prcod eroffn dlyopen priceopen "
        "erster "
        "eroffnung "
        "eroffnungskurs eroeffnung ouverture ouv apertura abertura otwarcie oppning apning acilis "
        "открытие откр 开盘 开盘价 開盤價 始値 시가 ? o first premier"},
    Synonyms{
        "high",
        "high highprice pxhigh hghpric askhi prchd high1 dlyhigh pricehigh dayhigh hoch hochst "
        "hochstkurs "
        "tageshoch "
        "plushaut haut maximo maxima massimo najwyzszy hoog hoogste hogsta yuksek максимум макс "
        "最高 最高价 最高價 高値 고가 ? h max maximum maks highest"},
    Synonyms{
        "low",
        "low lowprice pxlow lwpric bidlo prcld low1 dlylow pricelow daylow tief tiefst tiefstkurs "
        "tagestief plusbas "
        "bas minimo minima najnizszy laag laagste lagsta dusuk минимум мин 最低 最低价 最低價 "
        "安値 저가 "
        "? l min minimum lowest"},
    Synonyms{"close",
             "close closeprice closing closingprice closelast pxlast pxclose clspric prc dlyprc "
             "dlyclose prccd "
             "priceclose trdprc1 closingindexvalue obsvalue clot schlusskurs schluss cloture "
             "fermeture cierre fechamento chiusura "
             "zamkniecie slot "
             "slotkoers stangning slutkurs kapanis закрытие 收盘 收盘价 收盤價 終値 종가 "
             "? c settle settlement settlementprice last lastprice lastsale price ultimo zuletzt "
             "letzter dernier "
             "ostatnio kurs cours precio preco prezzo koers simdi цена nav value"},
    Synonyms{"volume",
             "volume vol pxvolume totalvolume tradedvolume tradingvolume sharevolume ttltrdqnty "
             "tottrdqty "
             "ttltradgvol totaltradedquantity noofshrs noofshares sharestraded dlyvol acvoluns "
             "numberofshares umsatzinstuck cshtrd "
             "stucke stuecke "
             "volumen volumi wolumen volym hacim объем объём 成交量 出来高 거래량 ? v"},
    Synonyms{
        "adj_close",
        "adjclose adjustedclose closeadj closeadjusted adjustedcloseprice adjcloseprice adjusted "
        "adjustmentclose "
        "cierreajustado fechamentoajustado clotureajustee adjschluss 調整後終値"},
    Synonyms{"adj_open", "adjopen adjustedopen adjustmentopen"},
    Synonyms{"adj_high", "adjhigh adjustedhigh adjustmenthigh"},
    Synonyms{"adj_low", "adjlow adjustedlow adjustmentlow"},
    Synonyms{"adj_volume", "adjvolume adjustedvolume adjustmentvolume"},
    Synonyms{"shares", "shrout sharesoutstanding ? shares"},
    Synonyms{"cfacpr", "dlycumfacpr"},
    Synonyms{"pre_close", "preclose 前收盘 前收盘价"},
    Synonyms{"ret", "dlyret ? ret"},
    Synonyms{"split",
             "split splits stocksplits stocksplit splitratio splitfactor splitcoefficient"},
    Synonyms{"dividend",
             "dividend dividends exdividend dividendamount divcash cashdividend divamt dividende "
             "dividendo dywidenda"},
    Synonyms{"",
             "? index unnamed0 per permco siccd shrcd exchcd hexcd hsiccd ncusip issuno distcd"},
};

constexpr std::array kActions{
    Synonyms{"date",
             "exdate exdiv exdividenddate exdivdate exeffdate exdt effectivedate executiondate "
             "splitdate"},
    Synonyms{"split",
             "split splits stocksplits stocksplit splitratio splitfactor splitcoefficient ? ratio "
             "factor"},
    Synonyms{"split_to", "numerator newrate splitto tofactor newshares"},
    Synonyms{"split_from", "denominator oldrate splitfrom fromfactor oldshares"},
    Synonyms{"dividend",
             "dividend dividends exdividend dividendamount divcash cashdividend cashamount divamt "
             "dividendpershare "
             "dividende dividendo dywidenda ? unadjustedvalue amount cash value"},
};

constexpr std::array kLists{
    Synonyms{"symbol", "symbol ticker"},
    Synonyms{"name",
             "name companyname company securityname security comnam longname description scname"},
    Synonyms{"alias", "alias aliases"},
    Synonyms{"scheme", "scheme idtype aliastype ? type kind"},
    Synonyms{"group", "group groupname indexname universe ? index list"},
    Synonyms{"start",
             "start startdate from fromdate validfrom begin begindate mbrstartdt ? added dateadded "
             "joined"},
    Synonyms{"end",
             "end enddate to todate until validto ending mbrenddt ? removed dateremoved left"},
    Synonyms{"symbols", "tickers constituents members components"},
    Synonyms{"portfolio", "portfolio portfolioname ? account accountname"},
    Synonyms{"shares", "shares quantity qty units ? position"},
    Synonyms{"price",
             "pricepaid purchaseprice buyprice costpershare averagecost averagecostbasis avgcost "
             "price ? cost"},
    Synonyms{"cost", "costbasis costbasistotal totalcost"},
    Synonyms{"date", "purchasedate buydate dateacquired bought acquired"},
    Synonyms{"sector", "sector gicssector"},
    Synonyms{"industry", "industry gicsindustry"},
};

constexpr std::array kTrades{
    Synonyms{"date",
             "tradedate date rundate activitydate transactiondate executiondate datetime "
             "filledtime exectime"},
    Synonyms{"action",
             "action transcode buysell side transactiontype activitytype tradetype transaction "
             "activity type ? description"},
    Synonyms{"shares", "quantity shares qty filledqty noofshares units"},
    Synonyms{"price",
             "price tradeprice tprice fillprice executionprice pricepershare priceshare unitprice "
             "shareprice avgprice averageprice"},
    Synonyms{"amount", "netamount netcash amount total totalamount cash ? proceeds value"},
    Synonyms{"currency", "currency currencyprimary currencypriceshare ccy"},
    Synonyms{"id", "tradeid transactionid execid executionid fillid id orderid reference"},
    Synonyms{"portfolio", "portfolio portfolioname ? account accountname"},
};

using Table = std::map<std::string_view, Meaning>;

// A vocabulary's own entries take precedence over kEverywhere.
Table make_table(std::span<const Synonyms> own) {
  Table table;
  int rank = 0;
  for (const std::span<const Synonyms> entries : {own, std::span<const Synonyms>(kEverywhere)}) {
    for (const auto& [name, headings] : entries) {
      bool is_sure = true;
      for (const std::string_view heading : split(headings, " ")) {
        is_sure = is_sure && heading != "?";
        table.try_emplace(heading, Meaning{name, ++rank, is_sure});
      }
    }
  }
  return table;
}

// The unaccented lower-case letter for each code point from U+00C0 to U+017F.
constexpr std::string_view kPlainLetters =
    "aaaaaaaceeeeiiiidnooooo ouuuuyts"
    "aaaaaaaceeeeiiiidnooooo ouuuuyty"
    "aaaaaaccccccccddddeeeeeeeeeegggg"
    "gggghhhhiiiiiiiiiiiijjkkklllllll"
    "lllnnnnnnnnnoooooooorrrrrrssssss"
    "ssttttttuuuuuuuuuuuuwwyyyzzzzzzs";
static_assert(kPlainLetters.size() == 0x180 - 0xc0);

}  // namespace

// Folds a heading and drops its punctuation and any list number, so that "4. close" is close.
std::string key_of(std::string_view heading) {
  std::string_view rest = heading;
  if (!take_while(rest, is_digit).empty() && rest.starts_with(". ")) heading = rest;
  std::string key = plain_name(heading);
  std::erase(key, '_');
  return key;
}

std::optional<Meaning> meaning_of(std::string_view heading, Vocabulary vocabulary) {
  static const std::array tables{make_table(kPrices), make_table(kActions), make_table(kLists),
                                 make_table(kTrades)};
  const Table& table = tables.at(static_cast<size_t>(vocabulary));
  if (const auto found = table.find(key_of(heading)); found != table.end()) return found->second;
  // Try again without a unit in brackets, as in "Close (USD)". Such a match ranks below exact ones.
  const size_t bracket = heading.find_first_of("([");
  const auto found = table.find(key_of(heading.substr(0, bracket)));
  if (found == table.end() || heading.find('%') != std::string_view::npos) return {};
  Meaning meaning = found->second;
  meaning.rank += static_cast<int>(table.size()) * 2;
  return meaning;
}

std::string plain_name(std::string_view heading) {
  std::string words;
  for (const char c : fold(heading)) words += c == '%' ? std::string(" pct ") : std::string(1, c);
  return std::string(prefix(snake_case(words), kLongestName));
}

bool is_other_action_date(std::string_view heading) {
  const std::string key = key_of(heading);
  return std::ranges::any_of(
      std::array{"declar", "announce", "record", "paydate", "payable", "payment"},
      [&](const char* start) { return key.starts_with(start); });
}

bool is_filing_date(std::string_view heading) {
  return is_in_list(key_of(heading),
                    "datekey filingdate fillingdate filed fileddate datefiled rdq accepteddate "
                    "acceptancedatetime publishdate reporteddate anndate fanndate discloseddate "
                    "known knowndate knownon filedon realtimestart realtimestartdate vintage "
                    "vintagedate releasedate published availabledate");
}

bool is_row_type(std::string_view heading) {
  return is_in_list(key_of(heading),
                    "action actiontype event eventtype type side buysell bs transaction "
                    "transactiontype transcode tradetype activity");
}

bool is_bar_column(std::string_view name) {
  if (name.starts_with("adj_")) name.remove_prefix(4);
  return is_in_list(name, "open high low close volume");
}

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
    } else if (code < 0x300 || code >= 0x370) {  // combining accents are dropped
      (result += static_cast<char>(0xc0 | code >> 6)) += static_cast<char>(0x80 | (code & 0x3f));
    }
  }
  return lower(result);
}

}  // namespace mimsy::feed
