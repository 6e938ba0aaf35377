// The view under a portfolio's chart: its totals, its positions, and the entries of its ledger.
import type { JSX } from "preact";
import type { Table } from "../api";
import type { Portfolio } from "../catalog";
import { Messages } from "../messages";
import { counted } from "../numbers";
import { useRemembered } from "../remembered";
import { Tabs } from "../widgets";
import { Grid, money, signOf, useRows } from "./grid";

const TOTALS = [
  { property: "value", label: "Value" },
  { property: "cash", label: "Cash" },
  { property: "position", label: "Profit", isProfit: true },
  { property: "realised", label: "Realised", isProfit: true },
  { property: "unrealised", label: "Unrealised", isProfit: true },
  { property: "income", label: "Income" },
  { property: "fees", label: "Fees" },
];
const KINDS = {
  value: "money",
  "cost basis": "money",
  unrealised: "profit",
  realised: "profit",
  price: "price",
  fee: "money",
  amount: "money",
} as const;

type Tab = "Positions" | "Entries";

function Totals({ table }: { table: Table }): JSX.Element {
  return (
    <dl class="totals">
      {TOTALS.map(({ property, label, isProfit }) => {
        const total = table.rows.find(([name]) => name === property)?.[1];
        return (
          <div>
            <dt>{label}</dt>
            <dd class={isProfit ? signOf(Number(total)) : ""}>
              {total ? money(Number(total)) : "–"}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

function Rows(props: { portfolio: Portfolio; tab: Tab; occasion: string }): JSX.Element {
  const { portfolio, tab } = props;
  const { value, failure } = useRows(
    `portfolio.${tab.toLowerCase()}`,
    portfolio.name,
    props.occasion,
  );
  if (failure) return <Messages failure={failure} />;
  if (!value) return <p class="nothing busy">Reading</p>;
  return (
    <>
      <Grid table={value} label={tab} kinds={KINDS} />
      {tab === "Entries" && value.rows.length < portfolio.lines && (
        <p class="nothing">
          These are the latest {counted(value.rows.length, "line")}. The view mimsy.ledger has them
          all.
        </p>
      )}
    </>
  );
}

/** It is read again when the portfolio changes, and with each run of its chart's query. */
export function LedgerView(props: { portfolio: Portfolio; runs: number }): JSX.Element {
  const { portfolio } = props;
  const occasion = `${portfolio.version} ${props.runs}`;
  const [chosen, setChosen] = useRemembered<Tab>("ledger tab", "Positions");
  const tabs: Tab[] = portfolio.lines > 0 ? ["Positions", "Entries"] : ["Positions"];
  const tab = tabs.includes(chosen) ? chosen : "Positions";
  const totals = useRows("portfolio.totals", portfolio.name, occasion);
  const date = totals.value?.rows[0]?.[2];
  return (
    <section class="card ledger" aria-label="Portfolio">
      <Messages failure={totals.failure} />
      {totals.value && <Totals table={totals.value} />}
      <div class="bar">
        <Tabs names={tabs} current={tab} onChoose={setChosen} />
        <span class="aside">
          {[portfolio.name, date && `on ${date}`, portfolio.currency && `in ${portfolio.currency}`]
            .filter(Boolean)
            .join(" ")}
        </span>
      </div>
      <Rows key={tab} portfolio={portfolio} tab={tab} occasion={occasion} />
    </section>
  );
}
